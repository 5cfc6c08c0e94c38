"""Texts of any number, with planted near copies, for recall.py and sizing.py."""

import io
import random
from collections.abc import Iterator

from harness import Database

PLANTED_EVERY = 20


def generate(db: Database, rows: int, words: range, edits: range) -> Iterator[str]:
    """Words drawn from real titles. Each twentieth text is the one before with some replaced."""
    tokens = [word for (body,) in db.rows("SELECT body FROM large_titles")
              for word in body.split() if word.isalpha()]
    chance = random.Random(1)
    text: list[str] = []
    for row in range(1, rows + 1):
        if row % PLANTED_EVERY:
            text = chance.choices(tokens, k=chance.choice(words))
        else:
            for _ in range(chance.choice(edits)):
                text[chance.randrange(len(text))] = chance.choice(tokens)
        yield f"{row}\t{' '.join(text)}\n"


def make(db: Database, rows: int, words: range, edits: range) -> None:
    db.load("large_titles")
    db.execute("DROP TABLE IF EXISTS made; CREATE UNLOGGED TABLE made (id int, body text)")
    db.cursor.copy_expert("COPY made FROM STDIN",
                          io.BytesIO("".join(generate(db, rows, words, edits)).encode()))
    db.execute("VACUUM ANALYZE made")


def make_titles(db: Database, rows: int) -> None:
    make(db, rows, range(8, 17), range(1, 3))
