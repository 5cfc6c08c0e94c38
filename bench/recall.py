"""Joins with `recall`, and in plain SQL.

Arguments choose the parts: titles, found, millions, documents and plain. The default is all.
"""

import importlib
import sys
from types import ModuleType

from generated import PLANTED_EVERY, make, make_titles
from harness import (Database, Ratios, Table, best_seconds, conda_environment, duration, figure,
                     run_parts)


def pairs(query: str, threshold: float, recall: float, kernel: str = "auto") -> str:
    quoted = query.replace("'", "''")
    return f"ssk_pairs('{quoted}', {threshold}, '{kernel}', recall => {recall})"


def count(db: Database, rows: str, runs: int = 1) -> tuple[int, float]:
    counts = []
    seconds = best_seconds(lambda: counts.append(db.value(f"SELECT count(*) FROM {rows}")), runs)
    return counts[0], seconds


def compare(db: Database, table: Table, name: str, query: str, threshold: float,
            kernel: str = "auto") -> None:
    expected, exact = count(db, pairs(query, threshold, 1, kernel))
    got, seconds = count(db, pairs(query, threshold, 0.99, kernel))
    table.row(f"{name}, {kernel} at {threshold}", f"{expected:,}", f"{got / expected:.4f}",
              duration(seconds), duration(exact), f"{figure(exact / seconds)}x")


COLUMNS = ["Case", "Pairs", "Found", "Time", "Exact", "Ratio"]


def titles(db: Database) -> None:
    query = f"SELECT id, body FROM {db.load('large_titles')}"
    table = Table("440,956 titles with recall => 0.99 (floor at 0.8: 8x)", COLUMNS)
    for threshold in (0.8, 0.9, 0.6):
        compare(db, table, "large_titles", query, threshold)
    alone = count(db, pairs(query, 0.8, 0.99), 3)[1]
    others = Ratios("The same at 0.8", "as above")
    db.set_workers(1)
    others.add("One worker added", count(db, pairs(query, 0.8, 0.99), 3)[1], alone, 1.6)
    db.set_workers(0)
    db.execute("SET ssk.vector_path = avx2")
    others.add("AVX2", count(db, pairs(query, 0.8, 0.99), 3)[1], alone)
    db.execute("RESET ssk.vector_path")


def found(db: Database) -> None:
    people = "concat_ws(' ', first_name, surname, dob, birth_place, postcode_fake, occupation)"
    table = Table("With recall => 0.99", COLUMNS, 58)
    for name in ("dblp_scholar_scholar", "historical50k", "loghub", "chinese_reviews",
                 "spdx_licences"):
        query = f"SELECT id, {people if name == 'historical50k' else 'body'} FROM {db.load(name)}"
        for threshold in (0.6, 0.8, 0.9):
            compare(db, table, name, query, threshold)
    for kernel in ("auto(idf=true)", "span", "ngram(idf=true)", "word", "word(idf=true)"):
        compare(db, table, "dblp_scholar_scholar", "SELECT id, body FROM dblp_scholar_scholar", 0.8,
                kernel)


def planted(db: Database, rows: int) -> set[int]:
    """The later ids of the planted pairs that reach 0.8."""
    return {row for (row,) in db.rows(f"""
        SELECT b.id FROM made a JOIN made b ON b.id = a.id + 1
        WHERE b.id % {PLANTED_EVERY} = 0 AND b.id <= {rows}
            AND ssk_similar(a.body, b.body, 0.8) IS TRUE""")}


def find_planted(db: Database, rows: int) -> tuple[float, float]:
    """Seconds, and the share of the planted pairs that were found."""
    query = ("SELECT array_agg(greatest(left_id, right_id)) "
             "FILTER (WHERE abs(left_id - right_id) = 1) FROM "
             + pairs(f"SELECT id, body FROM made WHERE id <= {rows}", 0.8, 0.99))
    got: list[int] = []
    seconds = best_seconds(lambda: got.extend(db.value(query)), 1)
    expected = planted(Database(), rows)
    return seconds, len(expected.intersection(got)) / len(expected)


def millions(db: Database) -> None:
    make_titles(db, 10**7)
    table = Table("Generated titles at 0.8 (floor: ten times the rows in 15x the time)",
                  ["Rows", "Time", "Found", "Backend"])
    for rows, workers in ((10**6, 0), (10**7, 0), (10**7, 1)):
        fresh = Database()
        fresh.set_workers(workers)
        seconds, share = find_planted(fresh, rows)
        table.row(f"{rows:,}" + ", with a worker" * workers, duration(seconds), f"{share:.4f}",
                  f"{figure(fresh.peak_megabytes())} MB")


def install_datasketch() -> ModuleType:
    """It comes last on the path, so that the system's NumPy serves."""
    sys.path.append(str(next(conda_environment("datasketch").glob("lib/python*/site-packages"))))
    return importlib.import_module("datasketch")


def minhash_lsh(db: Database, datasketch: ModuleType) -> set[int]:
    """datasketch on three-word shingles, without verifying its candidates."""
    rows = db.rows("SELECT id, body FROM made ORDER BY id")
    shingles = ([" ".join(run).encode() for run in zip(words, words[1:], words[2:])]
                for words in (body.lower().split() for _, body in rows))
    index = datasketch.MinHashLSH(threshold=0.5, num_perm=128)
    later = set()
    for (row, _), sketch in zip(rows, datasketch.MinHash.generator(shingles, num_perm=128)):
        if row - 1 in index.query(sketch):
            later.add(row)
        index.insert(row, sketch)
    return later


def documents(db: Database) -> None:
    datasketch = install_datasketch()
    make(db, 100_000, range(330, 410), range(1, 40))
    table = Table("100,000 generated documents of 2 kB at 0.8 (floor: 5x)", ["By", "Time", "Found"])
    seconds, share = find_planted(db, 100_000)
    table.row("ssk", duration(seconds), f"{share:.4f}")
    got: set[int] = set()
    theirs = best_seconds(lambda: got.update(minhash_lsh(db, datasketch)), 1)
    expected = planted(db, 100_000)
    table.row(f"datasketch, {figure(theirs / seconds)}x", duration(theirs),
              f"{len(expected & got) / len(expected):.4f}")


def plain(db: Database) -> None:
    left, right = db.load("dblp_scholar_dblp"), db.load("dblp_scholar_scholar")
    table = Ratios("A plain join without an index", "the function")
    table.add("2,616 by 64,263 titles",
              count(db, f"{left} a JOIN {right} b ON ssk_similar(a.body, b.body, 0.8)", 3)[1],
              count(db, f"ssk_join('SELECT id, body FROM {left}', 'SELECT id, body FROM {right}', "
                        "0.8)", 3)[1], 0.5)
    table.add("64,263 titles with themselves",
              count(db, f"{right} a JOIN {right} b ON ssk_similar(a.body, b.body, 0.8) "
                        "AND a.id < b.id", 3)[1],
              count(db, pairs(f"SELECT id, body FROM {right}", 0.8, 1), 3)[1], 0.5)


if __name__ == "__main__":
    run_parts(titles, found, millions, documents, plain)
