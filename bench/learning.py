"""Training and scoring with no options, beside scikit-learn, fastText and WEKA.

Arguments choose the parts: sets, tasks, corrections, large, labels, opening and named. The default
is all.
"""

import multiprocessing
import pickle
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from typing import Any

import fasttext
from harness import PEERS, Database, Ratios, Table, best_seconds, duration, figure, run_parts
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

# The method was settled on the first half, by cross-validation within its training rows.
HALVES = {
    "settled on": ["spam_senders", "chinese_reviews", "splice", "rt_polarity", "trec50", "agnews",
                   "dga", "ohsumed"],
    "held out": ["sms_spam", "spamassassin", "russian_topics", "protein_scop", "trec6", "dsl",
                 "clinc150", "reuters"]}
TRAIN, TEST = "id % 5 <> 0", "id % 5 = 0"
BASELINE = "scikit-learn"


def peer(bodies: list[str], learner: Any) -> Any:
    """What a practised user would write: sublinear TF-IDF of word and character n-grams."""
    features = [TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)]
    if 2 * sum(" " in body for body in bodies) > len(bodies):
        features.append(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True))
    return make_pipeline(make_union(*features), learner)


def columns(db: Database, query: str) -> list[list[Any]]:
    return [list(column) for column in zip(*db.rows(query))]


def train(db: Database, rows: str, call: str = "ssk_train(body, label)", runs: int = 1) -> float:
    """Times training on a table or query, which leaves the model in the table models."""
    db.execute("DROP TABLE IF EXISTS models; CREATE TABLE models (model ssk_model)")
    return db.seconds(f"TRUNCATE models; INSERT INTO models SELECT {call} FROM {rows}", runs=runs)


def accuracy(db: Database, rows: str) -> float:
    return float(db.value("SELECT avg((ssk_predict(model, body) = label)::int) "
                          f"FROM models, {rows}"))


def memory_in_use(rows: str) -> float:
    """The bytes that a new connection holds for the model, once it has scored those rows."""
    db = Database()
    held = "SELECT sum(total_bytes)::float8 FROM pg_backend_memory_contexts WHERE name ~ '^ssk '"
    accuracy(db, rows)
    return float(db.value(held))


@dataclass
class Result:
    """Accuracies, and how many times as much the baseline takes."""
    ours: float
    theirs: float
    training: float
    predicting: float
    stored: float
    in_use: float

    def print(self, table: Table, name: str) -> None:
        table.row(name, f"{self.ours:.4f}", f"{self.theirs:.4f}",
                  f"{100 * (self.ours - self.theirs):+.1f}",
                  *(f"{figure(ratio)}x"
                    for ratio in (self.training, self.predicting, self.stored, self.in_use)))


def compare(db: Database, name: str) -> Result:
    bodies, labels = columns(db, f"SELECT body, label FROM {db.load(name)} WHERE {TRAIN}")
    db.execute(f"DROP TABLE IF EXISTS test; CREATE TABLE test AS SELECT * FROM {name} WHERE {TEST}")
    test_bodies, test_labels = columns(db, "SELECT body, label FROM test")
    pipeline = peer(bodies, LinearSVC(random_state=0, dual=True))
    runs = 3 if sum(map(len, bodies)) < 500_000 else 1
    training = best_seconds(lambda: pipeline.fit(bodies, labels), runs)
    training /= train(db, f"{name} WHERE {TRAIN}", runs=runs)
    predicting = best_seconds(lambda: pipeline.predict(test_bodies), runs)
    predicting /= db.seconds("SELECT count(ssk_predict(model, body)) FROM models, test")
    size = len(pickle.dumps(pipeline))
    return Result(accuracy(db, "test"), pipeline.score(test_bodies, test_labels), training,
                  predicting, size / db.value("SELECT pg_column_size(model) FROM models"),
                  size / memory_in_use("test"))


def summary(results: list[Result]) -> Result:
    fields: list[tuple[float, ...]] = list(zip(*(vars(result).values() for result in results)))
    return Result(*(statistics.mean(field) for field in fields[:2]),
                  *(statistics.median(field) for field in fields[2:]))


def sets(db: Database) -> None:
    table = Table(f"Test accuracy; and the time and size of {BASELINE} over ours",
                  ["Data", "ssk", BASELINE, "Points", "Train", "Predict", "Stored", "In use"])
    results: list[Result] = []
    for half, names in HALVES.items():
        for name in names:
            results.append(compare(db, name))
            results[-1].print(table, name)
        summary(results[-len(names):]).print(table, f"{half}: means and medians")
    summary(results).print(table, "all (floors: +0.0, 2x, 15x, 5x, 5x)")


def tasks(db: Database) -> None:
    table = Table("Tags, numbers and probabilities", ["Figure", "ssk", BASELINE, "Goal"])
    query = "SELECT body, label::{} FROM {} WHERE {}"
    bodies, tags = columns(db, query.format("text[]", db.load("goemotions"), TRAIN))
    test_bodies, test_tags = columns(db, query.format("text[]", "goemotions", TEST))
    binarizer = MultiLabelBinarizer().fit(tags)
    pipeline = peer(bodies, OneVsRestClassifier(LinearSVC(random_state=0, dual=True)))
    seconds = best_seconds(lambda: pipeline.fit(bodies, binarizer.transform(tags)), 1)
    ours = train(db, f"goemotions WHERE {TRAIN}", "ssk_train_tags(body, label::text[])")
    actual, given = columns(db, "SELECT label::text[], ssk_tags(model, body) "
                                f"FROM models, goemotions WHERE {TEST}")
    table.row("goemotions, micro-F1", *(
        f"{f1_score(binarizer.transform(truth), predicted, average='micro'):.3f}"
        for truth, predicted in ((actual, binarizer.transform(given)),
                                 (test_tags, pipeline.predict(test_bodies)))), "0.52 or more")
    table.row("goemotions, training", duration(ours), duration(seconds), "")

    bodies, targets = columns(db, query.format("float8", db.load("vader_tweets"), TRAIN))
    test_bodies, test_targets = columns(db, query.format("float8", "vader_tweets", TEST))
    errors = peer(bodies, Ridge()).fit(bodies, targets).predict(test_bodies) - test_targets
    train(db, f"vader_tweets WHERE {TRAIN}", "ssk_train_regression(body, label::float8)")
    rmse = db.value("SELECT sqrt(avg((ssk_score(model, body) - label::float8) ^ 2)) "
                    f"FROM models, vader_tweets WHERE {TEST}")
    table.row("vader_tweets, RMSE", f"{rmse:.3f}", f"{(errors ** 2).mean() ** 0.5:.3f}",
              "0.85 or less")

    for name in ("clinc150", "sms_spam", "agnews"):
        train(db, f"{db.load(name)} WHERE {TRAIN}",
              """ssk_train(body, label, 'auto', '{"probability": true}')""")
        error = db.value(f"""
            SELECT sum(abs(gap)) / sum(count) FROM (
                SELECT count(*), sum(probability - (s.label = t.label)::int) AS gap
                FROM models, {name} t, ssk_scores(model, body, 1) s WHERE {TEST}
                GROUP BY floor(probability * 10)) bins""")
        table.row(f"{name}, calibration error", f"{error:.3f}", "", "under 0.04")


def corrections(db: Database) -> None:
    table = Table("ssk_update with the misjudged test rows",
                  ["Data", "Rows", "Fixed", "Points lost on the others", "Time"])
    for name in sum(HALVES.values(), []):
        train(db, f"{db.load(name)} WHERE {TRAIN}")
        db.execute(f"""DROP TABLE IF EXISTS test; CREATE TABLE test AS
                       SELECT body, label, ssk_predict(model, body) = label AS was_right
                       FROM models, {name} WHERE {TEST}""")
        seconds = db.seconds("UPDATE models SET model = (SELECT ssk_update(model, body, label) "
                             "FROM models, test WHERE NOT was_right)", runs=1)
        table.row(name, db.value("SELECT count(*) FROM test WHERE NOT was_right"),
                  f"{accuracy(db, 'test WHERE NOT was_right'):.1%}",
                  f"{100 - 100 * accuracy(db, 'test WHERE was_right'):.2f}", duration(seconds))


def make_headlines(db: Database, count: int) -> None:
    """Halves of two titles, labelled by a model of agnews; one label in twenty is drawn anew."""
    db.load("large_titles")
    train(db, db.load("agnews"), "ssk_train(title, label)")
    db.execute(f"""DROP TABLE IF EXISTS many; CREATE TABLE many AS
        SELECT id, body, CASE WHEN hashint4(id) % 20 = 0
            THEN ssk_model_info(model) -> 'labels' ->> id % 4
            ELSE ssk_predict(model, body) END AS label
        FROM models, (
            SELECT i AS id,
                left(a.body, length(a.body) / 2) || right(b.body, length(b.body) / 2) AS body
            FROM generate_series(1, {count}) i JOIN large_titles a ON a.id = 1 + i % 440000
            JOIN large_titles b ON b.id = 1 + abs(hashint4(i) % 440000) OFFSET 0) titles""")


def make_mails(db: Database, count: int) -> None:
    """Halves of two mails with the same label."""
    db.execute(f"""DROP TABLE IF EXISTS many; CREATE TABLE many AS
        WITH mails AS (SELECT label, body, row_number() OVER (labels ORDER BY id) AS n,
                           count(*) OVER labels AS total
                       FROM {db.load("spamassassin")} WINDOW labels AS (PARTITION BY label))
        SELECT row_number() OVER (ORDER BY hashint8(a.n * 100 + k), a.label) AS id, a.label,
            left(a.body, length(a.body) / 2) || right(b.body, length(b.body) / 2) AS body
        FROM mails a, generate_series(1, {count // 6000 + 1}) k, mails b
        WHERE b.label = a.label AND b.n = 1 + (a.n * 31 + k * 97) % a.total""")


def fasttext_on_many(count: int, tested: int) -> tuple[float, float]:
    """Seconds and accuracy with 25 epochs and pairs of words, on one thread."""
    rows = Database().rows(f"SELECT label, body FROM many WHERE id <= {count + tested} ORDER BY id")
    models = []
    with tempfile.NamedTemporaryFile("w") as known, tempfile.NamedTemporaryFile("w") as unknown:
        for file, part in ((known, rows[:count]), (unknown, rows[count:])):
            file.writelines(f"__label__{label} {' '.join(body.lower().split())}\n"
                            for label, body in part)
            file.flush()
        seconds = best_seconds(lambda: models.append(fasttext.train_supervised(
            known.name, epoch=25, wordNgrams=2, dim=16, thread=1, verbose=0)), 1)
        return seconds, float(models[0].test(unknown.name)[1])


def large(db: Database) -> None:
    table = Table("Large sets, within the default ssk.max_memory",
                  ["Data", "ssk", "A fifth of the rows", "Backend", "Accuracy", "fastText",
                   "Its accuracy"])
    for name, make, count in (("headlines", make_headlines, 1_000_000),
                              ("mails", make_mails, 60_000)):
        tested = count // 50
        make(db, count + tested)
        few = train(db, f"many WHERE id <= {count // 5}")
        fresh = Database()
        seconds = train(fresh, f"many WHERE id <= {count}")
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            theirs, their_accuracy = pool.apply(fasttext_on_many, (count, tested))
        table.row(f"{count:,} {name}", duration(seconds), duration(few),
                  f"{figure(fresh.peak_megabytes())} MB",
                  f"{accuracy(db, f'many WHERE id BETWEEN {count + 1} AND {count + tested}'):.4f}",
                  duration(theirs), f"{their_accuracy:.4f}")


def labels(db: Database) -> None:
    rows = f"{db.load('clinc150')} WHERE {TRAIN}"
    alone = train(db, rows, runs=3)
    db.set_workers(1)
    Ratios("Training with a parallel worker", "one process").add(
        "clinc150", train(db, rows, runs=3), alone)
    db.set_workers(0)


def opening(db: Database) -> None:
    train(db, f"{db.load('spamassassin')} WHERE {TRAIN}")
    query = "SELECT ssk_predict(model, body) FROM models, (SELECT body FROM spamassassin LIMIT 1) m"
    Table("The first prediction in a new connection", ["Model", "Size", "Time", "Goal"]).row(
        "spamassassin", db.value("SELECT pg_size_pretty(pg_column_size(model)::int8) FROM models"),
        duration(statistics.median(Database().seconds(query, runs=1) for _ in range(9))),
        "20 ms or less")


def named(db: Database) -> None:
    table = Ratios("Named kernels, beside the baseline's own features", BASELINE)
    for name, kernel, options in (("sms_spam", "span", "{}"), ("ohsumed", "span", "{}"),
                                  ("ohsumed", "span", '{"solver": "liblinear"}')):
        bodies, targets = columns(db, f"SELECT body, label FROM {db.load(name)} WHERE {TRAIN}")
        pipeline = peer(bodies, LinearSVC(random_state=0, dual=True))
        fit = best_seconds(lambda: pipeline.fit(bodies, targets), 1)
        case = f"{name}, {kernel}" + (", liblinear" if options != "{}" else "")
        table.add(f"{case}: training", train(
            db, f"{name} WHERE {TRAIN}", f"ssk_train(body, label, '{kernel}', '{options}')"), fit)
        table.add(f"{case}: predicting", db.seconds(
            f"SELECT count(ssk_predict(model, body)) FROM models, {name} WHERE {TRAIN}"),
            best_seconds(lambda: pipeline.predict(bodies), 1))
    table.add("2-fold lp on ohsumed, against one fit",
              db.seconds("SELECT * FROM ssk_cross_validate('SELECT body, label FROM ohsumed', "
                         "'{lp}', folds => 2)", runs=1), fit, 1)

    rows = "sms_spam WHERE id <= 1000"
    lines = "".join(f"{label}\t{body}\n"
                    for body, label in db.rows(f"SELECT body, label FROM {rows}"))
    command = ["java", "-DkernelCache=1000003", "-cp", "/usr/share/java/weka.jar",
               str(PEERS / "WekaKernel.java"), "train", "3", "0.5", "9"]
    printed = subprocess.check_output(command, input=lines, text=True)
    Ratios("Training beside WEKA's SMO", "WEKA").add(
        "ssk_train, lp, 1,000 messages",
        train(db, rows, "ssk_train(body, label, 'lp(clean=none)')", runs=3),
        float(re.findall(r"\d+\.\d+", printed)[0]), 500)


if __name__ == "__main__":
    run_parts(sets, tasks, corrections, large, labels, opening, named)
