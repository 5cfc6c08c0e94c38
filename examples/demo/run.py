"""Runs demo.sql on the CSV file that the variable CSV names, or on sample.csv.

sample.csv and customers.csv were invented for this project; the first is model-labelled.
"""

import contextlib
import csv
import os
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
HELD_OUT_EVERY = 5
HEADER_WITHIN = 100
LONGEST_HEADER = 10_000
SAVE_AS = "Save the file as CSV in UTF-8."

# Rows reach psql in COPY's text format: in CSV, a text's line "\." would end the data.
COPY_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})

Message = tuple[str, str]


class BadFile(Exception):
    """What is wrong with the file, in words for its owner."""


def read_lines(path: Path) -> list[str]:
    """In one Unicode form, since programs differ in how they save an accent."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = [unicodedata.normalize("NFC", line) for line in file]
    except OSError as error:
        raise BadFile(error.strerror) from error
    except UnicodeDecodeError as error:
        raise BadFile(f"this is not UTF-8 text. {SAVE_AS}") from error
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise BadFile(f"line {number} has a NUL character. {SAVE_AS}")
    if not any(line.strip() for line in lines):
        raise BadFile("the file is empty.")
    return lines


def column_names(header: list[str]) -> list[str]:
    return [field.strip().casefold() for field in header]


def find_header(lines: list[str]) -> tuple[int, str]:
    """How many lines, such as a title, come before the column names; and their delimiter."""
    for skipped, line in enumerate(lines[:HEADER_WITHIN]):
        with contextlib.suppress(csv.Error):
            delimiter = csv.Sniffer().sniff(line[:LONGEST_HEADER], ",;\t").delimiter
            names = column_names(next(csv.reader([line], delimiter=delimiter,
                                                 skipinitialspace=True)))
            if names.count("label") == names.count("body") == 1:
                return skipped, delimiter
    raise BadFile(f"none of the first {HEADER_WITHIN} lines names exactly one column 'label' and "
                  "one 'body', separated by commas, semicolons or tabs.")


def read_records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The header and each later record that is not blank, with the line that it starts on."""
    csv.field_size_limit(sys.maxsize)
    lines = read_lines(path)
    skipped, delimiter = find_header(lines)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, strict=True, skipinitialspace=True)
    line = skipped + 1
    try:
        for record in reader:
            if any(field.strip() for field in record):
                yield line, record
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"line {line} is not valid CSV: {error}. A quote within quotes is written "
                      "twice.") from error


def check_spelling(label: str, line: int, spellings: dict[str, str]) -> None:
    """Refuses "Spam" after "spam", which would quietly be a class of its own."""
    first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
    if label != first:
        raise BadFile(f"line {line} has the label {label!a}, but earlier rows have {first!a}. "
                      "Spell them alike, or more differently if they are two classes.")


def read_messages(path: Path) -> list[Message]:
    records = read_records(path)
    _, header = next(records)
    label_at, body_at = map(column_names(header).index, ("label", "body"))

    messages = []
    incomplete = []
    spellings: dict[str, str] = {}
    for line, record in records:
        if len(record) <= max(label_at, body_at) or any(record[len(header):]):
            raise BadFile(f"line {line} has {len(record)} field(s), but the header has "
                          f"{len(header)}. Put quotes around a text with delimiters or "
                          "line breaks.")
        message = record[label_at].strip(), record[body_at].strip()
        if message == (header[label_at].strip(), header[body_at].strip()):
            continue  # the header again, as where files were joined
        if all(message):
            check_spelling(message[0], line, spellings)
            messages.append(message)
        else:
            incomplete.append(line)
    if incomplete:
        print(f"Skipped {len(incomplete)} row(s) without a label or a body, the first on line "
              f"{incomplete[0]}.", file=sys.stderr)
    return messages


def check_trainable(messages: list[Message]) -> None:
    if len(messages) < HELD_OUT_EVERY:
        raise BadFile(f"there are {len(messages)} labelled rows; the demo needs {HELD_OUT_EVERY}.")
    if len({label for n, (label, _) in enumerate(messages, 1) if n % HELD_OUT_EVERY}) < 2:
        raise BadFile("the training rows all have one label; a classifier needs two or more.")


def main() -> int:
    own_file = os.environ.get("CSV")
    path = Path(own_file).expanduser() if own_file else HERE / "sample.csv"
    try:
        messages = read_messages(path)
        check_trainable(messages)
    except BadFile as problem:
        sys.exit(f"{path}: {problem}")

    rows = "".join(f"{number}\t{number % HELD_OUT_EVERY == 0}\t"
                   f"{label.translate(COPY_ESCAPES)}\t{body.translate(COPY_ESCAPES)}\n"
                   for number, (label, body) in enumerate(messages, 1))
    return subprocess.run(
        ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-v", f"sample={not own_file}",
         "-f", "demo.sql"], input=rows.encode(), cwd=HERE).returncode


if __name__ == "__main__":
    sys.exit(main())
