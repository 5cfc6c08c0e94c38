"""ssk_estimate beside the time and memory that each job then takes."""

import sys

from harness import Database, Table, duration, figure

SETS = ("sms_spam", "chinese_reviews", "protein_scop", "ohsumed")

# Task, data set, rows (None for all), kernel, threshold
Job = tuple[str, str, int | None, str, float | None]
JOBS: list[Job] = [
    *(("gram", name, 3000, "span", None) for name in SETS),
    ("gram", "sms_spam", 2000, "ssk", None),
    ("gram", "sms_spam", 1200, "ssk(n=5)", None),
    ("gram", "reuters", 2000, "lp", None),
    ("gram", "splice", None, "span(n=6, gap=1)", None),
    *(("train", name, None, "span", None) for name in SETS),
    ("train", "reuters", None, "ngram(n=3..5, idf=true)", None),
    ("train", "russian_topics", None, "lp", None),
    *(("train", name, None, "auto", None) for name in SETS),
    ("pairs", "dblp_scholar_scholar", None, "auto", 0.8),
    ("pairs", "dblp_scholar_scholar", None, "auto", 0.6),
    ("pairs", "large_titles", 150000, "auto", 0.8),
    ("pairs", "ohsumed", None, "auto", 0.9),
    ("join", "dblp_scholar_scholar", None, "auto", 0.8),
    ("join", "large_titles", None, "auto", 0.7),
    ("recall", "dblp_scholar_scholar", None, "auto", 0.8),
    ("recall", "large_titles", None, "auto", 0.8),
]

RUN = {
    "gram": "SELECT cardinality(ssk_gram(body, '{kernel}')) FROM ({query}) q",
    "train": "SELECT ssk_train(body, label, '{kernel}') IS NULL FROM ({query}) q",
    "pairs": "SELECT count(*) FROM ssk_pairs('{query}', {threshold}, '{kernel}')",
    "join": "SELECT count(*) FROM ssk_join('{query}', '{query}{few}', {threshold})",
    "recall": "SELECT count(*) FROM ssk_pairs('{query}', {threshold}, recall => 0.99)",
}
FEW = " WHERE id <= 5000"


def compare(table: Table, job: Job) -> None:
    task, name, rows, kernel, threshold = job
    columns = "body, label" if task == "train" else "id, body"
    query = f"SELECT {columns} FROM {name}" + (f" WHERE id <= {rows}" if rows else "")
    estimate = "SELECT seconds, bytes FROM ssk_estimate(%s, %s, %s, %s, %s, %s)"
    arguments = ("pairs" if task == "recall" else task, query, kernel, threshold,
                 query + FEW if task == "join" else None, 0.99 if task == "recall" else 1)
    db = Database()
    own_seconds = db.seconds(estimate, *arguments, runs=1)
    seconds, size = db.rows(estimate, *arguments)[0]

    db = Database()
    run = RUN[task].format(query=query, kernel=kernel, threshold=threshold, few=FEW)
    before = db.peak_megabytes()
    taken = db.seconds(run, runs=2)
    used = db.peak_megabytes() - before
    table.row(f"{task}, {name}, {kernel} {threshold or ''}", duration(taken),
              figure(seconds / taken), figure(used), figure(size / 2**20 / used),
              f"{own_seconds / taken:.0%}")


def main() -> None:
    jobs = [job for job in JOBS if job[0] in (sys.argv[1:] or RUN)]
    db = Database()
    for name in {job[1] for job in jobs}:
        db.load(name)
    table = Table("Estimates, as multiples of what was measured",
                  ["Job", "Time", "Estimate", "Peak MB", "Estimate", "Own time"], 50)
    for job in jobs:
        compare(table, job)


if __name__ == "__main__":
    main()
