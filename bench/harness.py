"""What the benchmarks share: a connection, data sets, timing and tables of ratios."""

import csv
import gzip
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import psycopg2
from psycopg2 import sql

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "bench" / "peers"
COLUMN_TYPES = {"id": "int", "left_id": "int", "right_id": "int", "score": "float8"}


def data_file(name: str) -> Path:
    """The data set NAME.csv.gz in the directory DATA."""
    path = Path(os.environ.get("DATA") or ROOT.parent / "shared" / "data") / f"{name}.csv.gz"
    if not path.is_file():
        sys.exit(f"{path} is missing. It is not distributed with ssk: pass DATA=directory "
                 "(see docs/development.md).")
    return path


def conda_environment(package: str) -> Path:
    """A baseline that Debian lacks, installed from conda-forge on its first use."""
    place = ROOT / "build" / package
    if not place.exists():
        subprocess.run(["micromamba", "create", "-qy", "-p", str(place), "--override-channels",
                        "-c", "conda-forge", package], check=True)
    return place


def best_seconds(action: Callable[[], object], runs: int = 3) -> float:
    """The shortest wall-clock time of several runs."""
    def timed() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(timed() for _ in range(runs))


class Database:
    """A connection to the cluster that PGHOST names, with parallelism and JIT off."""

    def __init__(self) -> None:
        if "SSK_SANDBOX" not in os.environ:
            sys.exit("This replaces tables, so it runs only through make or scripts/cluster.")
        self.connection = psycopg2.connect("")
        self.connection.autocommit = True
        self.cursor = self.connection.cursor()
        self.execute("SET jit = off; SET work_mem = '256MB'; SET client_min_messages = warning")
        self.set_workers(0)

    def set_workers(self, count: int) -> None:
        self.execute("SET max_parallel_workers_per_gather = %s", count)
        self.execute("SET max_parallel_maintenance_workers = %s", count)

    def execute(self, query: Any, *parameters: object) -> None:
        """Runs a query, with parameters for its %s. Without any, % is an ordinary character."""
        self.cursor.execute(query, parameters or None)

    def rows(self, query: str, *parameters: object) -> list[Any]:
        self.execute(query, *parameters)
        return list(self.cursor.fetchall())

    def value(self, query: str, *parameters: object) -> Any:
        return self.rows(query, *parameters)[0][0]

    def seconds(self, query: str, *parameters: object, runs: int = 3) -> float:
        """The best time of a query. It includes sending the rows, so aggregate them."""
        return best_seconds(lambda: self.execute(query, *parameters), runs)

    def peak_megabytes(self) -> float:
        """The most memory that this connection's backend has had, less shared buffers and code."""
        status = Path(f"/proc/{self.connection.get_backend_pid()}/status").read_text()
        peak, shared, files = (int(status.split(f"{field}:")[1].split()[0])
                               for field in ("VmHWM", "RssShmem", "RssFile"))
        return (peak - shared - files) / 1024

    def load(self, name: str, path: Path | None = None) -> str:
        """Loads a data set, afresh, into a table of that name, and returns the name."""
        table = sql.Identifier(name)
        with gzip.open(path or data_file(name), "rt", encoding="utf-8", newline="") as file:
            columns = sql.SQL(", ").join(
                sql.Identifier(column) + sql.SQL(" " + COLUMN_TYPES.get(column, "text"))
                for column in next(csv.reader([file.readline()])))
            self.execute(sql.SQL("DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1})")
                         .format(table, columns))
            self.cursor.copy_expert(sql.SQL("COPY {} FROM STDIN (FORMAT csv)").format(table), file)
        self.execute(sql.SQL("VACUUM ANALYZE {}").format(table))
        return name


def run_parts(*parts: Callable[[Database], None]) -> None:
    """Runs those that the arguments name, or else all."""
    by_name = {part.__name__: part for part in parts}
    unknown = set(sys.argv[1:]) - set(by_name)
    if unknown:
        sys.exit(f"Unknown part {min(unknown)}. The parts are {', '.join(by_name)}.")
    database = Database()
    for name in sys.argv[1:] or by_name:
        by_name[name](database)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def figure(number: float) -> str:
    """Three significant digits, without an exponent for large numbers."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


class Table:
    """A Markdown table, printed row by row so that a long run shows its progress."""

    def __init__(self, title: str, columns: Sequence[str], label_width: int = 44) -> None:
        self.widths = [label_width] + [max(9, len(column)) for column in columns[1:]]
        print(f"\n### {title}\n")
        self.row(*columns)
        self.row("-" * label_width, *("-" * (width - 1) + ":" for width in self.widths[1:]))

    def row(self, label: object, *cells: object) -> None:
        texts = [str(label).ljust(self.widths[0])]
        texts += [str(cell).rjust(width) for cell, width in zip(cells, self.widths[1:])]
        print("|", " | ".join(texts), "|", flush=True)


class Ratios(Table):
    """Times beside a baseline's, and whether each ratio reaches its floor."""

    def __init__(self, title: str, baseline: str) -> None:
        super().__init__(title, ["Case", "ssk", baseline, "Ratio", "Floor", "Verdict"])

    def add(self, case: str, seconds: float, baseline: float, floor: float | None = None) -> None:
        ratio = baseline / seconds
        judged = ("", "") if floor is None else (f"{floor:g}x", "ok" if ratio >= floor else "MISS")
        self.row(case, duration(seconds), duration(baseline), f"{figure(ratio)}x", *judged)
