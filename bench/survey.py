"""Every function with every kind of kernel, on generated texts unlike the data sets.

There is no baseline: this finds the combinations that stand out. Arguments choose the
inputs; --path avx2 chooses the vector path, and --scale 10 gives ten times the rows.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import psycopg2.errors

from harness import Database, Table, duration

KINDS = ("auto", "span", "ngram", "word", "lp", "ssk", "distinct")
BILINEAR = KINDS[1:]
INDEXED = KINDS[:4]
DEFAULT = KINDS[:1]
TIMEOUT_SECONDS = 2

random.seed(0)
SYLLABLES = [c + v for c in "bcdfghklmnprstvw" for v in ("a", "e", "i", "o", "u", "an", "er")]
WORDS = ["".join(random.choices(SYLLABLES, k=random.randint(1, 4))) for _ in range(20000)]
ZIPF = [1 / rank for rank in range(1, len(WORDS) + 1)]
HANZI = [chr(code) for code in random.sample(range(0x4E00, 0x9FA5), 4000)]
CODE = [line.strip() for path in sorted(Path(__file__).parents[1].glob("src/*/*.c"))
        for line in path.read_text().splitlines() if len(line.strip()) > 3]


def words(count: int, separator: str = " ") -> str:
    return separator.join(random.choices(WORDS, ZIPF, k=count))


# Each input has a number of rows and a way to make one.
INPUTS: dict[str, tuple[int, Callable[[], str]]] = {
    "urls": (1000, lambda: f"https://www.{words(1)}.example/{words(3, '/')}"
             f"?id={random.getrandbits(32):x}"),
    "addresses": (1000, lambda: f"{random.randint(1, 999)} {words(2).title()} "
                  f"{random.choice(('Road', 'Street', 'Lane'))}, {words(1).title()}"),
    "code": (200, lambda: "\n".join(random.choices(CODE, k=12))),
    "dna": (300, lambda: "".join(random.choices("ACGT", k=300))),
    "cjk": (1000, lambda: "".join(random.choices(HANZI, ZIPF[:len(HANZI)], k=40))),
    "documents": (10, lambda: words(16000)[:100_000]),
}

ROWS = "'SELECT id, body FROM texts'"
OTHERS = "'SELECT id, other FROM texts'"
RECORDS = "'SELECT id, left(body, 12), substr(body, 13, 12), right(body, 12) FROM texts'"
MODELS = "FROM texts, models"
CALLS = (
    ("ssk_clean, each row", KINDS, "SELECT sum(length(ssk_clean(body, '{0}'))) FROM texts"),
    ("ssk_similarity, each row", KINDS,
     "SELECT sum(ssk_similarity(body, other, '{0}')) FROM texts"),
    ("ssk_explain, 10 rows", KINDS,
     "SELECT count(*) FROM texts, ssk_explain(body, other, '{0}') WHERE id < 10"),
    ("ssk_phrase_similarity, each row", KINDS,
     "SELECT sum(ssk_phrase_similarity(body, left(other, 20), '{0}')) FROM texts"),
    ("ssk_phrase_match, each row", KINDS,
     "SELECT count(*) FROM texts, ssk_phrase_match(body, right(body, 20), '{0}')"),
    ("ssk_idf", INDEXED, "SELECT ssk_idf(body, '{0}') IS NULL FROM texts"),
    ("ssk_gram", BILINEAR, "SELECT cardinality(ssk_gram(body, '{0}')) FROM texts"),
    ("ssk_gram_rows", BILINEAR, f"SELECT count(*) FROM ssk_gram_rows({ROWS}, {ROWS}, '{{0}}')"),
    ("ssk_pairs at 0.8", KINDS, f"SELECT count(*) FROM ssk_pairs({ROWS}, 0.8, '{{0}}')"),
    ("ssk_join, top 1", KINDS, "SELECT count(*) FROM ssk_join("
     f"'SELECT id, other FROM texts', {ROWS}, top => 1, kernel => '{{0}}')"),
    ("ssk_pairs with recall", KINDS,
     f"SELECT count(*) FROM ssk_pairs({ROWS}, 0.8, '{{0}}', recall => 0.99)"),
    ("ssk_join, one to one", KINDS, "SELECT count(*) FROM "
     f"ssk_join({OTHERS}, {ROWS}, kernel => '{{0}}', one_to_one => true)"),
    ("a plain join at 0.8", KINDS,
     "SELECT count(*) FROM texts a JOIN texts b ON ssk_similar(a.body, b.other, 0.8, '{0}')"),
    ("ssk_components", DEFAULT,
     "SELECT count(*) FROM ssk_components('SELECT id, length(body) FROM texts')"),
    ("ssk_dedupe, one column", DEFAULT, f"SELECT count(*) FROM ssk_dedupe({ROWS})"),
    ("ssk_dedupe, three columns", DEFAULT, f"SELECT count(*) FROM ssk_dedupe({RECORDS})"),
    ("ssk_link", DEFAULT, f"SELECT count(*) FROM ssk_link({OTHERS}, {ROWS})"),
    ("ssk_train_linker, labels", DEFAULT, f"SELECT ssk_train_linker({RECORDS}, labels => "
     "'SELECT id - 1, id, id % 10 = 9 FROM texts WHERE id > 0') IS NULL"),
    ("ssk_link_probability, each row", DEFAULT, "SELECT sum(ssk_link_probability(linker, "
     f"ROW(body), ROW(other))) FROM texts, ssk_train_linker({ROWS}) linker"),
    ("ssk_explain_link, each row", DEFAULT, f"SELECT count(*) FROM ssk_train_linker({ROWS}) l, "
     "texts, ssk_explain_link(l, ROW(body), ROW(other))"),
    ("ssk_cluster", KINDS,
     "SELECT max(c) FROM (SELECT ssk_cluster(body, 0.8, '{0}') OVER () FROM texts) q(c)"),
    ("ssk_redundant", KINDS,
     "SELECT bool_or(r) FROM (SELECT ssk_redundant(body, 0.8, '{0}') OVER () FROM texts) q(r)"),
    ("ssk_estimate of pairs", KINDS, f"SELECT ssk_estimate('pairs', {ROWS}, '{{0}}', 0.8)"),
    ("ssk_estimate of training", KINDS,
     "SELECT ssk_estimate('train', 'SELECT body, id % 2 FROM texts', '{0}')"),
    ("ssk_estimate of ssk_dedupe", DEFAULT, f"SELECT ssk_estimate('dedupe', {RECORDS})"),
    ("ssk_train", KINDS,
     "INSERT INTO models SELECT '{0}', ssk_train(body, id % 2, '{0}') FROM texts"),
    ("ssk_train_regression", KINDS,
     "SELECT ssk_train_regression(body, id % 3, '{0}') IS NULL FROM texts"),
    ("ssk_train_tags, two columns", KINDS,
     "SELECT ssk_train_tags(ARRAY[body, other], ARRAY[id % 3, id % 5], '{0}') IS NULL FROM texts"),
    ("ssk_train_one_class", KINDS, "SELECT ssk_train_one_class(body, '{0}') IS NULL FROM texts"),
    ("ssk_predict, each row", KINDS,
     "SELECT count(ssk_predict(model, other)) FROM texts, models WHERE kind = '{0}'"),
    ("ssk_scores, each row", KINDS,
     f"SELECT count(*) {MODELS}, ssk_scores(model, other) WHERE kind = '{{0}}'"),
    ("ssk_coverage, each row", KINDS,
     f"SELECT sum(ssk_coverage(model, other)) {MODELS} WHERE kind = '{{0}}'"),
    ("ssk_update, 10 rows", KINDS,
     f"SELECT ssk_update(model, other, id % 2) IS NULL {MODELS} WHERE kind = '{{0}}' AND id < 10"),
    ("a model to text and back", KINDS,
     "SELECT ssk_model_info(model::text::ssk_model) FROM models WHERE kind = '{0}'"),
    ("ssk_explain_words, 10 rows", KINDS,
     f"SELECT count(*) {MODELS}, ssk_explain_words(model, other) WHERE kind = '{{0}}' AND id < 10"),
    ("ssk_explain_prediction, 10 rows", KINDS, "SELECT count(*) FROM texts, models, "
     "ssk_explain_prediction(model, other) WHERE kind = '{0}' AND id < 10"),
    ("ssk_features", KINDS,
     "SELECT count(*) FROM models, ssk_features(model) WHERE kind = '{0}'"),
    ("ssk_cross_validate", KINDS,
     "SELECT * FROM ssk_cross_validate('SELECT body, id % 2 FROM texts', '{{{0}}}')"),
    ("ssk_cross_validate_regression", KINDS,
     "SELECT * FROM ssk_cross_validate_regression('SELECT body, id % 3 FROM texts', '{{{0}}}')"),
    ("ssk_metrics, ssk_auc, ssk_roc", DEFAULT,
     "SELECT ssk_metrics(left(body, 1), left(other, 1)), ssk_auc(length(body), id % 2 = 0), "
     "(SELECT count(*) FROM ssk_roc('SELECT id, id % 3 = 0 FROM texts')) FROM texts"),
    ("CREATE INDEX", INDEXED, "CREATE INDEX ON texts USING ssk (body) WITH (kernel = '{0}')"),
    ("ssk_similar, 10 searches", INDEXED, "SELECT count(*) FROM texts a JOIN texts b "
     "ON ssk_similar(b.body, a.other, 0.8, '{0}') WHERE a.id < 10"),
    ("ten nearest, 10 searches", INDEXED, "SELECT count(*) FROM texts a, LATERAL (SELECT FROM "
     "texts ORDER BY body <~> ssk_query(a.other, '{0}') LIMIT 10) q WHERE a.id < 10"),
    ("ssk_phrase_similar, 10 searches", INDEXED, "SELECT count(*) FROM texts a JOIN texts b "
     "ON ssk_phrase_similar(b.body, right(a.other, 20), 0.8, '{0}') WHERE a.id < 10"),
    ("ten best phrases, 10 searches", INDEXED, "SELECT count(*) FROM texts a, LATERAL (SELECT FROM "
     "texts ORDER BY body <~>> ssk_query(right(a.other, 20), '{0}') LIMIT 10) q WHERE a.id < 10"),
)


def edited(text: str) -> str:
    at = random.randrange(len(text))
    return text[:at] + text[at + 2:]


def load(db: Database, name: str, scale: float) -> int:
    """Every tenth row is an edited copy of the one before; `other` is an unrelated text."""
    rows, make = INPUTS[name]
    bodies: list[str] = []
    for row in range(int(rows * scale)):
        bodies.append(edited(bodies[-1]) if row % 10 == 9 else make())
    db.execute("DROP TABLE IF EXISTS texts, models")
    db.execute("CREATE TABLE models (kind text, model ssk_model)")
    db.execute("CREATE TABLE texts AS SELECT id::int - 1 AS id, body, other FROM "
               "unnest(%s, %s) WITH ORDINALITY t(body, other, id)",
               bodies, [make() for _ in bodies])
    db.execute("ANALYZE texts")
    return len(bodies)


def timed(db: Database, query: str, kind: str) -> str:
    if "models WHERE" in query or "models," in query:
        if not db.rows("SELECT FROM models WHERE kind = %s", kind):
            return "no model"
    try:
        return duration(db.seconds(query.format(kind), runs=1))
    except psycopg2.errors.QueryCanceled:
        return f"> {TIMEOUT_SECONDS} s"
    except (psycopg2.errors.ProgramLimitExceeded, psycopg2.errors.InvalidParameterValue):
        return "refused"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--path", default="auto")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--kinds", nargs="+", default=KINDS)
    arguments = parser.parse_args()
    db = Database()
    db.execute("SET ssk.vector_path = %s", arguments.path)
    for name in arguments.inputs:
        db.execute("RESET statement_timeout")
        table = Table(f"{load(db, name, arguments.scale):,} rows of {name}",
                      ["Call", *arguments.kinds], 31)
        db.execute("SET statement_timeout = %s", f"{TIMEOUT_SECONDS}s")
        for label, kinds, query in CALLS:
            table.row(label, *(timed(db, query, kind) if kind in kinds else ""
                               for kind in arguments.kinds))


if __name__ == "__main__":
    main()
