"""Inputs that invite quadratic time or repeated work, each beside a plain way to do the same."""

from harness import Database, Ratios

AGGREGATES = {"ssk_auc(id, id % 3 = 0)": 200000, "ssk_metrics(id % 3, id % 2)": 200000,
              "ssk_idf(left(body, 8))": 100000, "ssk_gram(left(body, 8))": 100000,
              "ssk_train_one_class(left(body, 8))": 4000}


def under(db: Database, setting: str, query: str) -> float:
    db.execute(f"SET {setting}")
    seconds = db.seconds(query)
    db.execute(f"RESET {setting.split()[0]}")
    return seconds


def ties(db: Database, table: Ratios) -> None:
    for name, body, query in (("ASCII", "Your order has been shipped", "your order was shipped"),
                              ("Cyrillic", "Ваш заказ был отправлен", "ваш заказ отправили")):
        db.execute(f"""DROP TABLE IF EXISTS same; CREATE TABLE same AS
            SELECT '{body}' AS body, repeat('x', 500) AS pad FROM generate_series(1, 500000);
            CREATE INDEX ON same USING ssk (body)""")
        db.execute("VACUUM ANALYZE same")
        nearest = f"SELECT FROM same ORDER BY body <~> '{query}' LIMIT 1"
        table.add(f"Nearest of 500,000 copies, {name}; a scan",
                  under(db, "ssk.max_memory = '16MB'", nearest),
                  under(db, "enable_indexscan = off", nearest), floor=1)


def groups(db: Database, table: Ratios) -> None:
    for call, rows in AGGREGATES.items():
        query = f"""SELECT count(a) FROM (
            SELECT {call} FROM hashes WHERE id <= {rows} GROUP BY id % {rows // 4}) g(a)"""
        table.add(f"{call.split('(')[0]}, hashed groups; sorted",
                  under(db, "enable_sort = off", query),
                  under(db, "enable_hashagg = off", query), floor=0.5)


def models(db: Database, table: Ratios) -> None:
    def per_row(tenants: int) -> float:
        return db.seconds(f"""SELECT count(ssk_predict(model, 'free call ' || i))
            FROM generate_series(1, 20) i, LATERAL (
                SELECT model FROM tenants WHERE tenant < {tenants} + 0 * i OFFSET 0) t""") / tenants

    db.execute("""CREATE TABLE tenants AS SELECT id % 1100 AS tenant,
        ssk_train(body, id / 1100 % 2) AS model FROM hashes WHERE id <= 4400 GROUP BY 1""")
    table.add("A row among 1,100 models; 1,000", per_row(1100) / 20, per_row(1000) / 20, floor=0.5)

    db.execute("""CREATE TABLE large AS SELECT id % 2 AS n, ssk_train(encode(sha512(body::bytea),
        'base64'), id / 2 % 2, 'span(n=5, gap=1)', '{"solver": "liblinear"}') AS model
        FROM hashes WHERE id <= 14600 GROUP BY 1""")
    size = db.value("SELECT max(pg_column_size(model)) / 1000000 FROM large")
    loop = """DO $$ BEGIN FOR i IN 1..200 LOOP
        PERFORM ssk_predict(model, 'free call') FROM large WHERE n = i % {}; END LOOP; END $$"""
    table.add(f"Two models of {size} MB in turn; one", db.seconds(loop.format(2)) / 200,
              db.seconds(loop.format(1)) / 200, floor=0.5)


def fitted_kernels(db: Database, table: Ratios) -> None:
    db.execute("""CREATE TABLE coded AS SELECT id, encode(sha256(body::bytea), 'base64') AS body
        FROM hashes WHERE id <= 20000; CREATE TABLE fit AS SELECT ssk_idf(body) AS k FROM coded""")
    nearest = "SELECT id FROM coded, fit ORDER BY {} LIMIT 1"
    table.add("A fitted ssk_query; ssk_similarity",
              db.seconds(nearest.format("body <~> ssk_query('abcdef', k)")),
              db.seconds(nearest.format("ssk_similarity(body, 'abcdef', k) DESC")), floor=0.5)
    table.add("A fitted window of 10 rows; blocks",
              db.seconds("""SELECT count(c) FROM (SELECT ssk_cluster(body, 0.8, k)
                  OVER (PARTITION BY id / 10) FROM coded, fit) w(c)"""),
              db.seconds("""SELECT count(*)
                  FROM ssk_pairs('SELECT id, body, id / 10 FROM coded', 0.8, (TABLE fit))"""),
              floor=0.5)


def joins(db: Database, table: Ratios) -> None:
    db.execute("CREATE TABLE short AS TABLE hashes LIMIT 5000")
    for count in (1, 8):
        db.execute(f"""DROP TABLE IF EXISTS long; CREATE TABLE long AS SELECT id % {count} AS id,
            string_agg(body, ' ') AS body FROM short WHERE id <= 600 * {count} GROUP BY 1""")
        loop = db.seconds("""SELECT sum((SELECT sum(ssk_similarity(s.body, l.body)) FROM short s))
            FROM long l""")
        for sides, top in (("'TABLE short', 'TABLE long'", 1),
                           ("'TABLE long', 'TABLE short'", 5000)):
            table.add(f"{count} long by 5,000 short, top {top}; a loop",
                      db.seconds(f"SELECT count(*) FROM ssk_join({sides}, top => {top})"), loop,
                      floor=0.33)

    join = "SELECT count(*) FROM ssk_join('TABLE short', 'TABLE hashes LIMIT 60000', {})"
    for threshold in (0.9, 0.5):
        table.add(f"An unreached top at {threshold}; none",
                  db.seconds(join.format(f"{threshold}, top => 50000")),
                  db.seconds(join.format(threshold)), floor=0.8)

    lines = "SELECT id, line FROM loghub WHERE system = ''OpenStack''"
    db.load("loghub")
    for threshold in (0.8, 0.9, 0.99):
        table.add(f"ssk_cluster of logs at {threshold}; ssk_pairs",
                  db.seconds(f"""SELECT count(c) FROM (SELECT ssk_cluster(line, {threshold}) OVER ()
                      FROM loghub WHERE system = 'OpenStack') w(c)"""),
                  db.seconds(f"SELECT count(*) FROM ssk_pairs('{lines}', {threshold})"), floor=0.77)


def main() -> None:
    db = Database()
    db.execute("""CREATE TABLE hashes AS SELECT i AS id, md5(i::text) AS body
        FROM generate_series(1, 200000) i; ANALYZE hashes""")
    table = Ratios("Awkward inputs", baseline="Plain")
    for case in (ties, groups, models, fitted_kernels, joins):
        case(db, table)


if __name__ == "__main__":
    main()
