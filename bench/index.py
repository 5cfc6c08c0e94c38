"""The index against pg_trgm's: search, nearest neighbours, build, inserts and size.

Arguments name the data sets; the default is both sets of titles.
"""

import sys

from harness import Database, Ratios, Table, figure

QUERIES = 200
BASELINE_QUERIES = 25  # the first of the same queries: pg_trgm is slow
INSERTS = 20000
NEAREST = """SELECT sum((SELECT count(*) FROM (
    SELECT FROM {0} AS t ORDER BY t.body {1} q.body LIMIT 10) AS nearest))
    FROM queries AS q WHERE q.place <= {2}"""
SEARCH = """SELECT sum((SELECT count(*) FROM {0} AS t WHERE {1}))
    FROM queries AS q WHERE q.place <= {2}"""
METHODS = {"ssk": "ssk (body)", "gin": "gin (body gin_trgm_ops)",
           "gist": "gist (body gist_trgm_ops(siglen=256))"}


def build(db: Database, table: str, method: str) -> tuple[float, int]:
    """Makes this the table's one index, and returns the seconds and bytes that it took."""
    db.execute("DROP INDEX IF EXISTS timed")
    seconds = db.seconds(f"CREATE INDEX timed ON {table} USING {METHODS[method]}", runs=1)
    return seconds, db.value("SELECT pg_relation_size('timed')")


def per_query(db: Database, template: str, table: str, operation: str, count: int) -> float:
    query = template.format(table, operation, count)
    if "timed" not in str(db.rows("EXPLAIN " + query)):
        sys.exit(f"The index is not used by: {query}")
    return db.seconds(query, runs=2) / count


def per_insert(db: Database, table: str) -> float:
    """One statement for each row, with the time to empty GIN's pending list, all rolled back."""
    db.execute("BEGIN")
    seconds = db.seconds(f"""DO $$ DECLARE new_body text; BEGIN
        FOR new_body IN SELECT body FROM {table} LIMIT {INSERTS} LOOP
            INSERT INTO {table} VALUES (0, new_body);
        END LOOP;
        PERFORM gin_clean_pending_list(c.oid) FROM pg_class AS c JOIN pg_am AS a ON a.oid = relam
        WHERE relname = 'timed' AND amname = 'gin';
    END $$""", runs=1)
    db.execute("ROLLBACK")
    db.execute("DROP INDEX timed")
    db.execute(f"VACUUM {table}")
    return seconds / INSERTS


def compare(db: Database, name: str) -> None:
    table = db.load(name)
    db.execute(f"""DROP TABLE IF EXISTS queries; CREATE TABLE queries AS
        SELECT row_number() OVER (ORDER BY md5(id::text)) AS place, body
        FROM {table} ORDER BY place LIMIT {QUERIES}""")

    our_build, our_size = build(db, table, "ssk")
    our_search = per_query(db, SEARCH, table, "ssk_similar(t.body, q.body, 0.85)", QUERIES)
    our_nearest = per_query(db, NEAREST, table, "<~>", QUERIES)
    our_insert = per_insert(db, table)

    gin_build, gin_size = build(db, table, "gin")
    gin_search = per_query(db, SEARCH, table, "t.body % q.body", QUERIES)
    gin_insert = per_insert(db, table)

    build(db, table, "gist")
    gist_nearest = per_query(db, NEAREST, table, "<->", BASELINE_QUERIES)
    db.execute("DROP INDEX timed")

    ratios = Ratios(f"The index on {name}", baseline="pg_trgm")
    ratios.add("Search at 0.85; GIN at 0.7", our_search, gin_search, floor=4)
    ratios.add("Ten nearest; GiST, siglen=256", our_nearest, gist_nearest, floor=4)
    ratios.add("Build; GIN", our_build, gin_build, floor=1)
    ratios.add("Single-row insert; GIN", our_insert, gin_insert, floor=2)
    sizes = Table(f"Its size on {name}", ["Case", "ssk", "GIN", "Ratio", "At most", "Verdict"])
    sizes.row("Megabytes", figure(our_size / 1e6), figure(gin_size / 1e6),
              f"{figure(our_size / gin_size)}x", "3x", "ok" if our_size <= 3 * gin_size else "MISS")


def main() -> None:
    db = Database()
    db.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm; SET pg_trgm.similarity_threshold = 0.7")
    db.execute("SET enable_seqscan = off")
    for name in sys.argv[1:] or ["dblp_scholar_scholar", "large_titles"]:
        compare(db, name)


if __name__ == "__main__":
    main()
