"""How well kernels match records, beside pg_trgm.

Arguments name sets or kernels; the default is all sets, and the kernels of KERNELS.

Up to ROWS rows of each set, drawn by a hash of their ids, are compared with all others. Best F1
is the highest over all thresholds, for those pairs. A best match is judged for each row that has
a true one, and a tie counts by its share of right rows.
"""

import sys
from statistics import mean

from harness import Database, Table

ROWS = 2000
MOST_MATCHES = 500
KERNELS = ["auto", "auto(idf=true)", "ngram(n=3, idf=true, clean=words)"]

# auto was settled on these before the others were scored.
SETTLED_ON = ["abt_buy", "dblp_scholar", "febrl3", "misspellings"]
HELD_OUT = ["walmart_amazon", "patstat_companies", "chicago_sites", "historical50k"]

# The left table, the right table and the text; or for a set with entities, the text.
LINKED = {"abt_buy": ("abt", "buy", "body"), "dblp_scholar": ("dblp", "scholar", "body"),
          "walmart_amazon": ("left", "right", "title")}
CLUSTERED = {"febrl3": "concat_ws(' ', given_name, surname)", "historical50k": "full_name",
             "patstat_companies": "name", "chicago_sites": "concat_ws(' ', name, address)"}

# With no close row, the nearest are looked for in the whole table.
TRIGRAM_SCORES = f"""
    WITH near AS (
        SELECT l.id AS left_id, r.id AS right_id, r.similarity FROM lefts l, LATERAL (
            SELECT id, similarity(body, l.body) FROM rights WHERE body % l.body AND id <> l.id
            ORDER BY 2 DESC, id LIMIT {MOST_MATCHES}) r)
    TABLE near UNION ALL
    SELECT l.id, r.* FROM (SELECT * FROM lefts WHERE id NOT IN (SELECT left_id FROM near)) l,
        LATERAL (SELECT id, similarity(body, l.body) FROM rights WHERE id <> l.id
                 ORDER BY 2 DESC, id LIMIT 10) r"""


def prepare(db: Database, name: str) -> None:
    """Makes the tables lefts, rights and truth. A row on both sides has the same id."""
    if name in LINKED:
        left, right, text = LINKED[name]
        lefts = f"SELECT -1 - id AS id, {text} AS body FROM {db.load(f'{name}_{left}')}"
        rights = f"SELECT id, {text} AS body FROM {db.load(f'{name}_{right}')}"
        truth = f"SELECT -1 - left_id, right_id FROM {db.load(f'{name}_matches')}"
    elif name in CLUSTERED:
        lefts = rights = f"SELECT id, {CLUSTERED[name]} AS body FROM {db.load(name)}"
        truth = f"SELECT a.id, b.id FROM {name} a JOIN {name} b USING (entity) WHERE a.id <> b.id"
    else:
        numbered = f"""(SELECT *, -row_number() OVER (ORDER BY wrong COLLATE "C") AS wrong_id,
            dense_rank() OVER (ORDER BY word COLLATE "C") AS word_id FROM {db.load(name)}) n"""
        lefts = f"SELECT wrong_id AS id, wrong AS body FROM {numbered}"
        rights = f"SELECT DISTINCT word_id AS id, word AS body FROM {numbered}"
        truth = f"SELECT wrong_id, word_id FROM {numbered}"
    db.execute(f"""DROP TABLE IF EXISTS lefts, rights, truth;
        CREATE TABLE lefts AS SELECT * FROM ({lefts}) l WHERE body <> ''
            ORDER BY md5(id::text) LIMIT {ROWS};
        CREATE TABLE rights AS SELECT * FROM ({rights}) r WHERE body <> '';
        CREATE TABLE truth AS SELECT DISTINCT * FROM ({truth}) t (left_id, right_id)
            WHERE left_id IN (SELECT id FROM lefts) AND right_id IN (SELECT id FROM rights);
        CREATE INDEX ON rights USING gin (body gin_trgm_ops); ANALYZE lefts, rights, truth""")


def judge(db: Database, scores: str) -> tuple[float, float, float]:
    """The share of right best matches, the best F1, and the threshold that gives it."""
    db.execute(f"""DROP TABLE IF EXISTS scored; CREATE TABLE scored AS
        SELECT s.*, (t.left_id IS NOT NULL)::int AS is_right
        FROM ({scores}) s LEFT JOIN truth t USING (left_id, right_id) WHERE left_id <> right_id""")
    right = db.value("""
        SELECT sum(share) / (SELECT count(DISTINCT left_id) FROM truth)::float8 FROM (
            SELECT DISTINCT ON (left_id) avg(is_right) AS share FROM scored
            GROUP BY left_id, similarity ORDER BY left_id, similarity DESC) best""")
    f1, threshold = db.rows("""
        SELECT 2 * sum(is_right) OVER w / (count(*) OVER w + (SELECT count(*) FROM truth))::float8,
            similarity
        FROM scored WINDOW w AS (ORDER BY similarity DESC) ORDER BY 1 DESC LIMIT 1""")[0]
    return right, f1, threshold


def compare(db: Database, title: str, names: list[str], kernels: list[str]) -> None:
    table = Table(f"{title}: right best matches, and best F1 at its threshold",
                  ["Set"] + [f"{measure:>19}" for measure in ["pg_trgm"] + kernels], 18)
    queries = [TRIGRAM_SCORES] + [
        f"""SELECT * FROM ssk_join('TABLE lefts', 'TABLE rights', top => {MOST_MATCHES + 1},
            kernel => '{kernel}')""" for kernel in kernels]
    results = []
    for name in names:
        prepare(db, name)
        results.append([judge(db, query) for query in queries])
        table.row(name, *("{:.3f} {:.3f} at {:.2f}".format(*result) for result in results[-1]))
    table.row("Mean", *(f"{mean(r[0] for r in column):.3f} {mean(r[1] for r in column):.3f}"
                        + " " * 8 for column in zip(*results)))


def main() -> None:
    sets = [name for name in sys.argv[1:] if name in SETTLED_ON + HELD_OUT]
    kernels = [name for name in sys.argv[1:] if name not in sets] or KERNELS
    db = Database()
    db.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm; SET pg_trgm.similarity_threshold = 0.25")
    for title, half in (("Settled on", SETTLED_ON), ("Held out", HELD_OUT)):
        if names := [name for name in half if name in sets or not sets]:
            compare(db, title, names, kernels)


if __name__ == "__main__":
    main()
