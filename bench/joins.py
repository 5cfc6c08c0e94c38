"""Joins and windows against pg_trgm. Arguments choose parts; the default is all."""

from harness import Database, Ratios, Table, duration, figure, run_parts

SCHOLAR = "dblp_scholar_scholar"
PROBE_SECONDS = 3


def pairs(table: str, threshold: float, kernel: str = "auto") -> str:
    return (f"SELECT count(*) FROM ssk_pairs('SELECT id, body FROM {table}', {threshold}, "
            f"'{kernel}')")


def from_probes(db: Database, table: str, query: str) -> float:
    """The time of a query for all rows of a table, from as many random rows as a few seconds allow.

    The query reads those rows from the table `probes`.
    """
    rows = db.value(f"SELECT count(*) FROM {table}")
    count = 8
    while True:
        db.execute("DROP TABLE IF EXISTS probes")
        db.execute(f"CREATE TEMP TABLE probes AS SELECT * FROM {table} "
                   f"ORDER BY md5(id::text) LIMIT {count}; ANALYZE probes")
        db.execute("SET enable_seqscan = off")
        seconds = db.seconds(query, runs=1)
        db.execute("RESET enable_seqscan")
        if seconds > PROBE_SECONDS / 2 or count >= rows:
            return float(seconds * rows / min(count, rows))
        count = int(count * min(8, PROBE_SECONDS / seconds))


def trigram_self_join(db: Database, table: str, threshold: float) -> float:
    db.execute(f"CREATE INDEX IF NOT EXISTS {table}_gin ON {table} USING gin (body gin_trgm_ops)")
    db.execute(f"SET pg_trgm.similarity_threshold = {threshold}")
    return from_probes(db, table, f"""
        SELECT count(*) FROM probes a JOIN {table} b ON a.body % b.body AND a.id < b.id""")


def titles(db: Database) -> None:
    db.load(SCHOLAR)
    table = Ratios("Self-join of 64,263 titles", baseline="pg_trgm")
    baseline = trigram_self_join(db, SCHOLAR, 0.7)
    for kernel, floor in (("auto", 100), ("lp", 30), ("ssk", 10), ("span(idf=true)", None)):
        threshold = 0.85 if kernel == "auto" else 0.8
        table.add(f"ssk_pairs at {threshold}, {kernel}",
                  db.seconds(pairs(SCHOLAR, threshold, kernel)), baseline, floor)
    table.add("ssk_pairs at 0.66 (pg_trgm at 0.45)", db.seconds(pairs(SCHOLAR, 0.66)),
              trigram_self_join(db, SCHOLAR, 0.45), 40)


def best_match(db: Database) -> None:
    left = db.load("dblp_scholar_dblp")
    db.load(SCHOLAR)
    table = Ratios("Best match of 2,616 titles among 64,263", baseline="pg_trgm")
    ours = db.seconds(f"SELECT count(*) FROM ssk_join('SELECT id, body FROM {left}', "
                      f"'SELECT id, body FROM {SCHOLAR}', top => 1)")
    for siglen in (12, 256):
        db.execute(f"CREATE INDEX nearest ON {SCHOLAR} "
                   f"USING gist (body gist_trgm_ops(siglen={siglen}))")
        baseline = from_probes(db, left, f"""
            SELECT count(b.id) FROM probes a,
                LATERAL (SELECT id FROM {SCHOLAR} ORDER BY body <-> a.body LIMIT 1) b""")
        table.add(f"ssk_join, top 1 (GiST, siglen={siglen})", ours, baseline, 50)
        db.execute("DROP INDEX nearest")


def abstracts(db: Database) -> None:
    name = db.load("ohsumed")
    Ratios("Self-join of 5,000 abstracts", baseline="pg_trgm").add(
        "ssk_pairs at 0.9 (pg_trgm at 0.8)", db.seconds(pairs(name, 0.9)),
        trigram_self_join(db, name, 0.8), 20)


def large(db: Database) -> None:
    name = db.load("large_titles")
    growth = Table("ssk_pairs at 0.85 on more and more titles",
                   ["Rows", "Time", "Growth", "Backend's peak"])
    times = []
    for rows in (44_096, 110_239, 220_478, 440_956):
        fresh = Database()
        times.append(fresh.seconds(pairs(f"{name} WHERE id <= {rows}", 0.85), runs=1))
        growth.row(f"{rows:,}", duration(times[-1]), f"{figure(times[-1] / times[0])}x",
                   f"{fresh.peak_megabytes():.0f} MB")
    Ratios("Self-join of 440,956 titles", baseline="pg_trgm").add(
        "ssk_pairs at 0.85", times[-1], trigram_self_join(db, name, 0.7), 100)


def window(function: str, source: str) -> str:
    return f"SELECT count(x) FROM (SELECT {function}(body, 0.85) OVER () AS x FROM {source}) s"


def windows(db: Database) -> None:
    db.load(SCHOLAR)
    table = Table("Window functions at 0.85",
                  ["Function", "Titles", "Over ssk_pairs (at most 1.3x)", "A million copies"])
    copies = "(SELECT 'One and the same text' AS body FROM generate_series(1, 1000000)) copies"
    for function in ("ssk_cluster", "ssk_redundant"):
        seconds = db.seconds(window(function, SCHOLAR))
        table.row(function, duration(seconds),
                  f"{seconds / db.seconds(pairs(SCHOLAR, 0.85)):.2f}x",
                  duration(db.seconds(window(function, copies))))


def workers(db: Database) -> None:
    table = Ratios("ssk_pairs at 0.85 with one worker", baseline="No worker")
    for case, source, runs in (("64,263 titles", db.load(SCHOLAR), 5),
                               ("440,956 titles", db.load("large_titles"), 1)):
        alone = db.seconds(pairs(source, 0.85), runs=runs)
        db.set_workers(1)
        table.add(case, db.seconds(pairs(source, 0.85), runs=runs), alone, 1.6)
        db.set_workers(0)


if __name__ == "__main__":
    Database().execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    run_parts(titles, best_match, abstracts, windows, workers, large)
