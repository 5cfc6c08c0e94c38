"""Single pairs and Gram matrices through SQL, beside the textbook program, pg_trgm and WEKA."""

import argparse
import csv
import gzip
import io
import math
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import PEERS, Database, Ratios, data_file

Pairs = Sequence[tuple[str, str]]

WEKA = "/usr/share/java/weka.jar"
LENGTHS = (25, 165, 1500)
GRAM_TEXTS = 2000

# The call, its n, and its floor at each of LENGTHS.
CALLS = (
    ("ssk(s, t, 3)", 3, (1.5, 4, 15)),
    ("ssk(s, t, 6)", 6, (1.5, 4, 6)),
    ("ssk_lp(s, t)", 3, (4, 25, 50)),
    ("ssk_lp(s, t, 6, theta => 20)", 6, (1.5, 4, 6)),
)


def bodies(name: str) -> list[str]:
    with gzip.open(data_file(name), "rt", encoding="utf-8", newline="") as file:
        return [row["body"] for row in csv.DictReader(file)]


def make_pairs(texts: Sequence[str], count: int) -> Pairs:
    """No pair comes twice, and no text is in two pairs in a row."""
    unique = list(dict.fromkeys(texts))
    size = len(unique)
    return [(unique[k % size], unique[(k + size // 2 + k // size) % size]) for k in range(count)]


def cells(pairs: Pairs) -> float:
    return sum(len(s) * len(t) for s, t in pairs) / len(pairs)


def store(db: Database, pairs: Pairs) -> None:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(pairs)
    buffer.seek(0)
    db.execute("DROP TABLE IF EXISTS pairs; CREATE TABLE pairs (s text, t text)")
    db.cursor.copy_expert("COPY pairs FROM STDIN (FORMAT csv)", buffer)
    db.execute("VACUUM ANALYZE pairs")


def seconds_a_pair(db: Database, call: str, pairs: Pairs) -> float:
    return db.seconds(f"SELECT sum({call}) FROM pairs") / len(pairs)


class Textbook:
    """The baseline program. It reads bytes, so each pair's characters are given one byte each."""

    def __init__(self, directory: str) -> None:
        self.program = Path(directory) / "textbook"
        subprocess.run(["cc", "-O2", "-o", self.program, PEERS / "textbook.c"], check=True)

    def run(self, mode: str, n: int, pairs: Pairs) -> list[float]:
        lines = []
        for s, t in pairs:
            codes = {letter: 32 + code for code, letter in enumerate(dict.fromkeys(s + t))}
            lines.append(b"\t".join(bytes(codes[letter] for letter in text) for text in (s, t)))
        output = subprocess.run([self.program, mode, str(n), "0.5"], input=b"\n".join(lines),
                                stdout=subprocess.PIPE, check=True).stdout
        return [float(number) for number in output.split()]

    def seconds(self, db: Database, n: int, pairs: Pairs) -> float:
        """A pair's time, from a sample, once it is clear that both compute the same values."""
        sample = pairs[:max(3, int(2e7 / cells(pairs)))]
        for (s, t), expected in zip(sample, self.run("values", n, sample[:3])):
            if not math.isclose(db.value("SELECT ssk(%s, %s, %s)", s, t, n), expected):
                sys.exit("ssk and the textbook program disagree.")
        return self.run("time", n, sample)[0] * 1e-6 * cells(pairs) / cells(sample)


def against_textbook(db: Database, title: str,
                     cases: Sequence[tuple[str, Pairs, Sequence[float]]]) -> None:
    """Each case has a name, its pairs, and a floor for each of CALLS."""
    table = Ratios(title, baseline="textbook")
    with tempfile.TemporaryDirectory() as directory:
        textbook = Textbook(directory)
        for name, pairs, floors in cases:
            store(db, pairs)
            baselines = {n: textbook.seconds(db, n, pairs) for n in {call[1] for call in CALLS}}
            for (call, n, _), floor in zip(CALLS, floors):
                table.add(f"{call}, {name}", seconds_a_pair(db, call, pairs), baselines[n], floor)


def english(db: Database) -> None:
    abstracts = [body for body in bodies("ohsumed") if len(body) >= 1500 and body.isascii()]
    against_textbook(db, "One pair of English texts, by length", [
        (f"{length:,}", make_pairs([body[:length] for body in abstracts], count),
         [floors[column] for _, _, floors in CALLS])
        for column, (length, count) in enumerate(zip(LENGTHS, (100_000, 5000, 100)))])


def news(db: Database) -> None:
    """Capitals and digits make the alphabet larger than that of the abstracts."""
    stories = [" ".join(body.split()) for body in bodies("reuters")]
    pairs = make_pairs([story[:1500] for story in stories if len(story) >= 1500], 100)
    against_textbook(db, "One pair of news stories", [("1,500", pairs, [15, 6, 50, 6])])


def alphabets(db: Database) -> None:
    sites = bodies("splice")
    genes = ["".join(sites[start:start + 25]) for start in range(0, len(sites) - 25, 25)]
    reviews = [body for body in bodies("chinese_reviews") if len(set(body)) <= 110]
    floors = [1] * len(CALLS)
    against_textbook(db, "One pair of texts in small and large alphabets", [
        ("DNA, 60", make_pairs(sites, 20_000), floors),
        ("DNA, 1,500", make_pairs(genes, 40), floors),
        ("Chinese, 25", make_pairs(reviews, 50_000), floors)])


def titles(db: Database) -> None:
    db.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    pairs = make_pairs(bodies("dblp_scholar_scholar"), 50_000)
    store(db, pairs)
    table = Ratios("ssk_similarity on titles", baseline="pg_trgm")
    for case, arguments in (("Two columns", "s, t"),
                            ("A column and a constant", "s, 'Query processing in parallel'")):
        table.add(case, seconds_a_pair(db, f"ssk_similarity({arguments})", pairs),
                  seconds_a_pair(db, f"similarity({arguments})", pairs), floor=4)


def weka_seconds(pairs: Pairs, theta: str | None) -> float:
    output = subprocess.run(
        ["java", "-XX:+UseSerialGC", "-cp", WEKA, PEERS / "WekaKernel.java", "time", "3", "0.5",
         *([theta] if theta else [])], stdout=subprocess.PIPE, check=True,
        input="".join(f"{s}\t{t}\n" for s, t in pairs).encode()).stdout
    return float(output) * 1e-6


def gram(db: Database) -> None:
    messages = bodies("sms_spam")[:GRAM_TEXTS]
    pairs = make_pairs(messages, 500)
    mean_cells = (sum(map(len, messages)) / GRAM_TEXTS) ** 2
    store(db, [(message, "") for message in messages])
    table = Ratios(f"A cell of one triangle of the Gram matrix of {GRAM_TEXTS:,} SMS messages",
                   baseline="WEKA pair")
    for kernel, theta, floor in (("lp", "9", 500), ("ssk", None, 300)):
        seconds = db.seconds("SELECT cardinality(ssk_gram(s, %s)) FROM pairs", kernel)
        table.add(kernel, seconds / (GRAM_TEXTS * (GRAM_TEXTS + 1) / 2),
                  weka_seconds(pairs, theta) * mean_cells / cells(pairs), floor)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (english, news, alphabets, titles, gram)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--path", choices=["auto", "avx512", "avx2", "portable"], default="auto",
                        help="the vector path; one that the processor lacks gives the best it has")
    parser.add_argument("--only", choices=list(sections), nargs="+", default=list(sections))
    options = parser.parse_args()
    database = Database()
    database.execute("SET ssk.vector_path = %s", options.path)
    for name in options.only:
        sections[name](database)
