"""ssk_dedupe and ssk_link with no options: quality, and speed beside Splink.

Arguments choose the parts: settled, held_out, calibration, calls and speed. The default is all.
The method was settled on the first part's sets before it was run on the second's.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from harness import (PEERS, Database, Ratios, Table, conda_environment, data_file, duration, figure,
                     run_parts)
from people import COLUMNS, write_people

PEOPLE = ", ".join(COLUMNS)
FEBRL = ("given_name, surname, street_number, address_1, address_2, suburb, postcode, state, "
         "date_of_birth, soc_sec_id")
WALMART = "SELECT id, title, modelno, brand FROM walmart_amazon_"


def verdict(value: float, least: float, most: float = 1) -> str:
    return "ok" if least <= value <= most else "MISS"


def add_f1(table: Table, case: str, true: float, found: float, known: float, floor: float) -> None:
    f1 = 2 * true / (found + known)
    table.row(case, f"{true / found:.3f}", f"{true / known:.3f}", f"{f1:.3f}", f"{floor:.3f}",
              verdict(f1, floor))


def quality_table(title: str) -> Table:
    return Table(title, ["Data", "Precision", "Recall", "F1", "Floor", "Verdict"])


def dedupe_pairs(db: Database, name: str, columns: str) -> list[float]:
    """The pairs of rows that are true and found, found, and true."""
    db.execute("DROP TABLE IF EXISTS found; CREATE TEMP TABLE found AS "
               f"SELECT d.entity AS ours, t.entity FROM ssk_dedupe('SELECT id, {columns} "
               f"FROM {name}') d JOIN {name} t USING (id)")
    return [db.value("SELECT sum(n * (n - 1) / 2)::float8 "
                     f"FROM (SELECT count(*) AS n FROM found GROUP BY {keys}) sizes")
            for keys in ("ours, entity", "ours", "entity")]


def add_dedupe(db: Database, table: Table, name: str, columns: str, floor: float,
               note: str = "") -> float:
    true, found, known = dedupe_pairs(db, db.load(name), columns)
    add_f1(table, name + note, true, found, known, floor)
    return 2 * true / (found + known)


def link_pairs(db: Database, call: str, matches: str, where: str = "true") -> list[float]:
    true, found = db.rows(f"SELECT count(m.left_id), count(*) FROM {call} l LEFT JOIN {matches} m "
                          f"USING (left_id, right_id) WHERE {where}")[0]
    return [true, found, db.value(f"SELECT count(*) FROM {matches} WHERE {where}")]


def settled(db: Database) -> None:
    table = quality_table("Pairwise F1 on the sets that settled the method")
    f1 = add_dedupe(db, table, "historical50k", PEOPLE, 0.92)
    add_dedupe(db, table, "historical50k", f"full_name, first_and_surname, {PEOPLE}", f1 - 0.02,
               ", with its full names")
    add_dedupe(db, table, "febrl3", FEBRL, 0.995)
    add_dedupe(db, table, "patstat_companies", "name", 0.88)

    left, right, matches = (db.load(f"walmart_amazon_{part}")
                            for part in ("left", "right", "matches"))
    queries = f"'{WALMART}left', '{WALMART}right'"
    true, found, known = link_pairs(db, f"ssk_link({queries})", matches)
    add_f1(table, "walmart_amazon", true, found, known, 0.6)

    # A fifth of the left rows are judged, each with its five nearest by title.
    db.execute("DROP TABLE IF EXISTS judged; CREATE TEMP TABLE judged AS "
               "SELECT left_id, right_id, m.left_id IS NOT NULL AS same "
               f"FROM ssk_join('SELECT id, title FROM {left} WHERE id % 5 = 0', "
               f"'SELECT id, title FROM {right}', top => 5) "
               f"LEFT JOIN {matches} m USING (left_id, right_id)")
    true, found, known = link_pairs(
        db, f"ssk_link({queries}, linker => ssk_train_linker({queries}, 'TABLE judged'))", matches,
        "left_id % 5 <> 0")
    add_f1(table, "walmart_amazon, with labels for a fifth", true, found, known, 0.68)


def held_out(db: Database) -> None:
    table = quality_table("Pairwise F1 on the sets held out")
    add_dedupe(db, table, "chicago_sites", "name, address, zip, phone", 0.9)
    queries = ", ".join(f"'SELECT * FROM {db.load(f'abt_buy_{side}')}'" for side in ("abt", "buy"))
    true, found, known = link_pairs(db, f"ssk_link({queries})", db.load("abt_buy_matches"))
    add_f1(table, "abt_buy", true, found, known, 0.86)


def calibration(db: Database) -> None:
    table = Table("Rows merged where there are no duplicates, and true pairs at 0.85 to 0.95",
                  ["Data", "Count", "Share", "Wanted", "Verdict"])
    for name, columns in (("febrl3", FEBRL), ("historical50k", PEOPLE)):
        query = (f"SELECT DISTINCT ON (entity) id, {columns} FROM {db.load(name)} "
                 "ORDER BY entity, id")
        merged, rows = db.rows(f"SELECT count(probability), count(*) FROM ssk_dedupe('{query}')")[0]
        table.row(f"{name}, one row of each entity", rows, f"{merged / rows:.4f}", "under .01",
                  verdict(merged / rows, 0, 0.01))
    half = f"SELECT id, {PEOPLE} FROM historical50k WHERE id % 2 = "
    count, share = db.rows(
        f"SELECT count(*), avg((a.entity = b.entity)::int)::float8 FROM ssk_link('{half}0', "
        f"'{half}1', 0.85, false) JOIN historical50k a ON a.id = left_id "
        "JOIN historical50k b ON b.id = right_id WHERE probability < 0.95")[0]
    table.row("historical50k, one half against the other", count, f"{share:.3f}", ".80 to .97",
              verdict(share, 0.8, 0.97))


def load_people(db: Database, directory: str, count: int) -> Path:
    path = Path(directory) / "people.csv.gz"
    write_people(path, count)
    db.load("people", path)
    return path


def calls(db: Database) -> None:
    with tempfile.TemporaryDirectory() as directory:
        load_people(db, directory, 200_000)
    table = Table("Each call on 200,000 generated people", ["Call", "Time"])
    query = f"SELECT id, {PEOPLE} FROM people"
    dedupe = f"SELECT count(*) FROM ssk_dedupe('{query}')"
    rows = [", ".join(f"{side}.{column}" for column in COLUMNS) for side in "ab"]
    db.execute("DROP TABLE IF EXISTS kept; "
               f"CREATE TEMP TABLE kept AS SELECT ssk_train_linker('{query}') AS linker")
    for case, settings, call in (
            ("ssk_dedupe", "", dedupe),
            ("with AVX2", "SET LOCAL ssk.vector_path = avx2;", dedupe),
            ("with a worker", "SET LOCAL max_parallel_workers_per_gather = 1;", dedupe),
            ("in 32 MB", "SET LOCAL ssk.max_memory = '32MB';", dedupe),
            ("ssk_train_linker", "", f"SELECT ssk_train_linker('{query}') IS NULL"),
            ("ssk_link of its halves", "",
             f"SELECT count(*) FROM ssk_link('{query} WHERE id < 1e5', '{query} WHERE id >= 1e5')"),
            ("ssk_link of 1,000 rows, by a stored linker", "",
             f"SELECT count(*) FROM kept, ssk_link('{query} WHERE id < 1000', "
             f"'{query} WHERE id >= 1000', linker => linker)"),
            ("ssk_link_probability of 200,000 pairs", "",
             f"SELECT sum(ssk_link_probability(linker, ROW({rows[0]}), ROW({rows[1]}))) "
             "FROM kept, people a JOIN people b ON b.id = a.id + 1")):
        table.row(case, duration(db.seconds(settings + call)))
    table.row("ssk_estimate's figure for ssk_dedupe",
              duration(db.value(f"SELECT seconds FROM ssk_estimate('dedupe', '{query}')")))


def splink(path: Path) -> tuple[float, float]:
    """Its processor time up to the pairs, without clustering, and its F1 at its best threshold."""
    printed = subprocess.run(
        [conda_environment("splink") / "bin" / "python", PEERS / "splink_persons.py", path],
        capture_output=True, text=True, check=True).stdout
    return (float(re.findall(r"seconds (\S+)", printed)[0]),
            max(float(f1) for f1 in re.findall(r"F1 at \S+ (\S+)", printed)))


def speed(db: Database) -> None:
    ratios = Ratios("ssk_dedupe in one process", "Splink")
    results = []
    for count in (0, 100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as directory:
            name = "people" if count else db.load("historical50k")
            theirs, their_f1 = splink(load_people(db, directory, count) if count
                                      else data_file(name))
        case = f"{count:,} generated people" if count else name
        fresh = Database()
        seconds = fresh.seconds(
            f"SELECT count(*) FROM ssk_dedupe('SELECT id, {PEOPLE} FROM {name}')")
        ratios.add(case, seconds, theirs, 2)
        true, found, known = dedupe_pairs(db, name, PEOPLE)
        results.append((case, f"{2 * true / (found + known):.3f}", f"{their_f1:.3f}",
                        f"{figure(fresh.peak_megabytes())} MB"))
    table = Table("The same runs", ["Data", "F1", "Splink's best", "Our memory"])
    for result in results:
        table.row(*result)


if __name__ == "__main__":
    run_parts(settled, held_out, calibration, calls, speed)
