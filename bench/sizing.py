"""The sizing table of docs/servers.md, worked out from rates measured on one core."""

import math

from harness import Database, Table, duration, figure

SIZES = (10**6, 10**7, 10**8)
SEARCHES = 50


def long_duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{figure(seconds / size)} {unit}"
    return duration(seconds)


def volume(size: float) -> str:
    return f"{figure(size / 1e9)} GB" if size >= 1e9 else f"{figure(size / 1e6)} MB"


def main() -> None:
    db = Database()
    db.load("sms_spam")
    db.load("large_titles")
    rows = db.value("SELECT count(*) FROM large_titles")
    db.execute("CREATE TABLE models AS SELECT ssk_train(body, label) AS model FROM sms_spam")
    db.execute("CREATE TABLE probes AS SELECT overlay(body PLACING 'x' FROM 8) AS probe "
               "FROM large_titles WHERE id <= %s", SEARCHES)

    table = Table("Sizing", ["One core", f"Measured, {rows:,} rows"] + [f"{n:,}" for n in SIZES])

    def timed(job: str, seconds: float, exponent: float = 1) -> None:
        table.row(job, *(long_duration(seconds * (n / rows) ** exponent) for n in (rows, *SIZES)))

    timed("Score every row",
          db.seconds("SELECT count(ssk_predict(model, body)) FROM large_titles, models", runs=2))
    timed("Build the index",
          db.seconds("CREATE INDEX titles_index ON large_titles USING ssk (body)", runs=1))
    size = db.value("SELECT pg_relation_size('titles_index')")
    table.row("Size of the index", *(volume(size * n / rows) for n in (rows, *SIZES)))
    timed("One search at 0.85", db.seconds(
        "SELECT count(*) FROM probes, large_titles WHERE ssk_similar(body, probe, 0.85)")
        / SEARCHES)
    timed("Ten nearest rows", db.seconds(
        "SELECT count(*) FROM probes, LATERAL "
        "(SELECT FROM large_titles ORDER BY body <~> probe LIMIT 10) AS nearest") / SEARCHES)

    half, whole = (db.seconds("SELECT count(*) FROM ssk_pairs(%s, 0.85)",
                              f"SELECT id, body FROM large_titles WHERE id <= {count}", runs=1)
                   for count in (rows // 2, rows))
    timed("All pairs at 0.85", whole, exponent=2)
    print(f"\nFrom half the rows to all, the join grew as rows^{math.log2(whole / half):.2f}.")


if __name__ == "__main__":
    main()
