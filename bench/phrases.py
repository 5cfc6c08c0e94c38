"""Searching for phrases, beside pg_trgm's word_similarity. Arguments choose sections.

A phrase is two to four words in a row from a random row: as they are, with one typing error, or
with the last word cut short. A row is right if it has the words that were meant.
"""

import random
import re
import sys

from harness import Database, Ratios, Table, duration

SORTS = ["exact", "mistyped", "cut short"]
METHODS = {"ssk": "ssk (body)", "gin": "gin (body gin_trgm_ops)",
           "gist": "gist (body gist_trgm_ops(siglen=256))"}


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def mistype(text: str, draw: random.Random) -> str:
    at = draw.choice([i for i in range(len(text) - 1) if " " not in text[i:i + 2]])
    letter = draw.choice("abcdefghijklmnopqrstuvwxyz")
    edit = draw.choice([text[at + 1], letter + text[at + 1], letter + text[at:at + 2],
                        text[at + 1] + text[at]])
    return text[:at] + edit + text[at + 2:]


def load(db: Database, name: str, column: str, count: int) -> list[tuple[str, list[str]]]:
    """Makes the table texts, and returns what was meant with each sort of phrase for it."""
    db.execute(f"""DROP TABLE IF EXISTS texts;
        CREATE TABLE texts AS SELECT id, {column} AS body FROM {db.load(name)}""")
    db.execute("VACUUM ANALYZE texts")
    draw = random.Random(name)
    phrases = []
    for (body,) in db.rows(f"SELECT body FROM texts ORDER BY md5(id::text) LIMIT {3 * count}"):
        all_words = words(body)
        size = draw.randint(2, 4)
        first = draw.randint(0, max(len(all_words) - size, 0))
        chosen = all_words[first:first + size]
        if len(chosen) == size and len(chosen[-1]) >= 4:
            meant = " ".join(chosen)
            phrases.append((meant, [meant, mistype(meant, draw), meant[:-(len(chosen[-1]) // 2)]]))
    return phrases[:count]


def build(db: Database, method: str) -> None:
    db.execute(f"DROP INDEX IF EXISTS timed; CREATE INDEX timed ON texts USING {METHODS[method]}")


def share_right(db: Database, score: str, passes: str, meant: str, phrase: str) -> float:
    """Of the rows that tie for the best score. The condition only saves time."""
    for condition in (passes, "true"):
        best = db.rows(f"""SELECT body FROM texts, (SELECT %s::text) p (phrase) WHERE {condition}
            ORDER BY {score} DESC FETCH FIRST 1 ROW WITH TIES""", phrase)
        if best:
            break
    return sum(f" {meant} " in f" {' '.join(words(body))} " for (body,) in best) / len(best)


def quality(db: Database, name: str, column: str, count: int) -> None:
    phrases = load(db, name, column, count)
    table = Table(f"The best row is right, for {len(phrases)} phrases of {name}", ["By"] + SORTS)
    for method, score, passes in (
            ("ssk", "ssk_phrase_similarity(body, phrase)", "ssk_phrase_similar(body, phrase, 0.7)"),
            ("gin", "word_similarity(phrase, body)", "phrase <%% body")):
        build(db, method)
        shares = [sum(share_right(db, score, passes, meant, typed[sort])
                      for meant, typed in phrases) / len(phrases) for sort in range(len(SORTS))]
        table.row(score.split("(")[0], *(f"{share:.3f}" for share in shares))


def speed(db: Database, name: str) -> None:
    phrases = [typed[i % len(SORTS)] for i, (_, typed) in enumerate(load(db, name, "body", 30))]

    def each(query: str) -> float:
        return sum(db.seconds(query, phrase, runs=2) for phrase in phrases) / len(phrases)

    def rows(query: str) -> str:
        return f"{sum(db.value(query, phrase) for phrase in phrases) / len(phrases):,.0f}"

    ours = "SELECT count(*) FROM texts WHERE ssk_phrase_similar(body, %s, 0.7)"
    theirs = "SELECT count(*) FROM texts WHERE %s <%% body"
    one = "SELECT sum({}) FROM (SELECT body FROM texts LIMIT 200) some_texts"
    build(db, "ssk")
    best = each("SELECT id FROM texts ORDER BY body <~>> %s LIMIT 10")
    over, our_rows = each(ours), rows(ours)
    build(db, "gin")
    gin_over, their_rows = each(theirs), rows(theirs)
    build(db, "gist")
    gist_best = each("SELECT id FROM texts ORDER BY body <->> %s LIMIT 10")
    gist_over = each(theirs)
    table = Ratios(f"Phrases on {name}", baseline="pg_trgm")
    table.add("One row", each(one.format("ssk_phrase_similarity(body, %s)")) / 200,
              each(one.format("word_similarity(%s, body)")) / 200)
    table.add("Ten best; GiST", best, gist_best, floor=2)
    table.add(f"Over 0.7: {our_rows} rows against {their_rows}", over, min(gin_over, gist_over), 2)
    print(f"\nOver 0.7, GIN takes {duration(gin_over)} and GiST {duration(gist_over)}.")


def main() -> None:
    db = Database()
    db.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm; SET enable_seqscan = off")
    db.execute("SET pg_trgm.word_similarity_threshold = 0.7")
    sections = sys.argv[1:] or ["products", "abstracts", "speed"]
    if "products" in sections:
        quality(db, "walmart_amazon_right", "title", 1000)
    if "abstracts" in sections:
        quality(db, "ohsumed", "body", 200)
    if "speed" in sections:
        speed(db, "large_titles")
        speed(db, "ohsumed")


if __name__ == "__main__":
    main()
