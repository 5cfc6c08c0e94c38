"""Invented people with historical50k's columns, entered up to eight times, with mistakes.

Names, places and occupations follow Zipf's law. A first name mostly tells the gender, and a
postcode the place. A tenth of the people share the surname and postcode of the one before.
"""

import csv
import gzip
import itertools
import random
import string
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

COLUMNS = ["first_name", "surname", "dob", "birth_place", "postcode_fake", "gender", "occupation"]
MISSING = [0.02, 0.04, 0.1, 0.12, 0.15, 0.15, 0.4]
MISTYPED = [0.12, 0.1, 0.1, 0.04, 0.08, 0.0, 0.02]
REPLACED = [0.02, 0.03, 0.01, 0.04, 0.1, 0.01, 0.08]
ENTRIES = [1, 1, 1, 1, 2, 2, 2, 3, 4, 8]
RELATIVES = 0.1


class Generator:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.first_names = self.words(3000, 2, 3)
        self.surnames = self.words(100_000, 2, 4)
        self.places = self.words(3000, 2, 4)
        self.occupations = self.words(400, 3, 4)
        self.weights = list(itertools.accumulate(1 / (rank + 12) for rank in range(100_000)))

    def words(self, count: int, least: int, most: int) -> list[str]:
        pick = self.random.choice
        return ["".join(pick("bcdfghjklmnprstvwz") + pick("aeiou") + pick(["", "", "", *"lnrst"])
                        for _ in range(self.random.randint(least, most))) for _ in range(count)]

    def rank(self, words: list[str]) -> int:
        while True:
            rank = self.random.choices(range(len(self.weights)), cum_weights=self.weights)[0]
            if rank < len(words):
                return rank

    def person(self) -> list[str]:
        first, place = self.rank(self.first_names), self.rank(self.places)
        born = date(1930, 1, 1) + timedelta(self.random.randrange(28_000))
        letters = "".join(self.random.choices(string.ascii_lowercase, k=2))
        area = f"{self.places[place][:2]}{place % 40}"
        is_female = (first % 2 == 0) != (self.random.random() < 0.03)
        return [self.first_names[first], self.surnames[self.rank(self.surnames)], str(born),
                self.places[place], f"{area} {self.random.randrange(10)}{letters}",
                "female" if is_female else "male", self.occupations[self.rank(self.occupations)]]

    def mistype(self, value: str) -> str:
        at = self.random.choice([i for i, char in enumerate(value) if char.isalnum()])
        if value[at].isdigit():
            return value[:at] + self.random.choice(string.digits) + value[at + 1:]
        letter = self.random.choice(string.ascii_lowercase)
        head, tail = value[:at], value[at + 1:]
        return self.random.choice([head + letter + tail, head + tail, head + letter + value[at:],
                                   head + tail[:1] + value[at] + tail[1:]])

    def entry(self, person: list[str], other: list[str]) -> list[str]:
        chance = self.random.random
        return ["" if chance() < MISSING[i] else other[i] if chance() < REPLACED[i]
                else self.mistype(value) if chance() < MISTYPED[i] else value
                for i, value in enumerate(person)]

    def rows(self) -> Iterator[list[object]]:
        last = self.person()
        others = [self.person() for _ in range(20_000)]
        for entity in itertools.count():
            person = self.person()
            if self.random.random() < RELATIVES:
                person[1], person[3], person[4] = last[1], last[3], last[4]
            last = person
            for _ in range(self.random.choice(ENTRIES)):
                yield [entity, *self.entry(person, self.random.choice(others))]


def write_people(path: Path, count: int) -> None:
    """Writes them in random order, as a data set."""
    generator = Generator()
    rows = list(itertools.islice(generator.rows(), count))
    generator.random.shuffle(rows)
    with gzip.open(path, "wt", compresslevel=1, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "entity", *COLUMNS])
        writer.writerows([number, *row] for number, row in enumerate(rows))
