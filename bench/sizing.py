"""The sizing table of docs/servers.md, measured on one core with generated titles."""

from generated import make_titles
from harness import Database, Table, duration, figure

SIZES = (10**6, 10**7)
SEARCHES = 10


def long_duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{figure(seconds / size)} {unit}"
    return duration(seconds)


def volume(size: float) -> str:
    return f"{figure(size / 1e9)} GB" if size >= 1e9 else f"{figure(size / 1e6)} MB"


def measure(db: Database, rows: int) -> dict[str, str]:
    db.execute(f"""DROP TABLE IF EXISTS titles;
                   CREATE UNLOGGED TABLE titles AS SELECT * FROM made WHERE id <= {rows}""")
    db.execute("VACUUM ANALYZE titles")
    query = "SELECT id, body FROM titles"

    def timed(statement: str, times: int = 1) -> str:
        return long_duration(db.seconds(statement, runs=1) / times)

    return {
        "Score every row": timed("SELECT count(ssk_predict(model, body)) FROM titles, models"),
        "Build the index": timed("CREATE INDEX titles_index ON titles USING ssk (body)"),
        "Size of the index": volume(db.value("SELECT pg_relation_size('titles_index')")),
        "One search at 0.85": timed(
            "SELECT sum((SELECT count(*) FROM titles WHERE ssk_similar(body, probe, 0.85))) "
            "FROM probes", SEARCHES),
        "Ten nearest rows": timed(
            "SELECT count(*) FROM probes, LATERAL "
            "(SELECT FROM titles ORDER BY body <~> probe LIMIT 10) AS nearest", SEARCHES),
        "99% of the pairs at 0.85": timed(
            f"SELECT count(*) FROM ssk_pairs('{query}', 0.85, recall => 0.99)"),
        "All of them, by ssk_estimate": long_duration(db.value(
            f"SELECT seconds FROM ssk_estimate('pairs', '{query}', threshold => 0.85)"))}


def main() -> None:
    db = Database()
    make_titles(db, max(SIZES))
    db.execute(f"""DROP TABLE IF EXISTS models, probes;
        CREATE TABLE models AS SELECT ssk_train(body, label) AS model FROM {db.load("sms_spam")};
        CREATE TABLE probes AS SELECT overlay(body PLACING 'x' FROM 8) AS probe
        FROM made WHERE id <= {SEARCHES}""")
    columns = [measure(db, rows) for rows in SIZES]
    table = Table("Sizing", ["One core"] + [f"{rows:,}" for rows in SIZES])
    for job in columns[0]:
        table.row(job, *(column[job] for column in columns))


if __name__ == "__main__":
    main()
