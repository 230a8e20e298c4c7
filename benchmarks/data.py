"""The public corpora, read into `Corpus` values. `BEDSIDE_DATA` names their folder."""

import csv
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ranking.corpus import Corpus, Dialogue, Question, Response, Turn

DATA = Path(os.environ.get("BEDSIDE_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
OUT_OF_SCOPE = "(out of scope)"


def read_rows(sheet: str) -> list[dict[str, str]]:
    with (DATA / sheet).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_questions(sheet: str) -> tuple[Question, ...]:
    rows: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in read_rows(sheet):
        rows[row["question"]].append(row)
    return tuple(
        Question(
            text,
            tuple(row["variant"] for row in own if row.get("variant")),
            response_class=own[0].get("class", text if own[0].get("answer") else ""),
        )
        for text, own in rows.items()
    )


def read_dialogues(sheet: str) -> tuple[Dialogue, ...]:
    """In a sheet with no `dialogue` column, each row is a dialogue of its own."""
    groups = groupby(enumerate(read_rows(sheet)), lambda numbered: numbered[1].get("dialogue", str(numbered[0])))
    return tuple(Dialogue(name, tuple(_turn(row) for _, row in rows)) for name, rows in groups)


def write_dialogues(path: Path, rows: Iterable[tuple[str, str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("dialogue", "text", "question"), *rows])


def patient() -> Corpus:
    rows = [row for row in read_rows("patient/questions.csv") if row["answer"]]
    answers = tuple(Response(row["question"], row["question"], row["answer"]) for row in rows)
    return Corpus(read_questions("patient/questions.csv"), read_dialogues("patient/dialogues.csv"), answers)


def with_logged_matches(corpus: Corpus) -> Corpus:
    """The patient, with the question that ChatScript chose at the time as each turn's pattern evidence."""
    choices = (row["chatscript_question"] for row in read_rows("patient/published.csv"))
    dialogues = (
        replace(dialogue, turns=tuple(replace(turn, matched=(next(choices),)) for turn in dialogue.turns))
        for dialogue in corpus.dialogues
    )
    return replace(corpus, dialogues=tuple(dialogues))


def events() -> Corpus:
    """The training dialogues, without the responses' own sheet."""
    return Corpus(read_questions("events/questions.csv"), read_dialogues("events/train.csv"))


def intents(name: str, examples: int | str) -> Corpus:
    """`banking77` or `clinc150`, with 5, 10 or "full" examples of each intent."""
    return Corpus(read_questions(f"{name}/train-{examples}.csv"))


def _turn(row: dict[str, str]) -> Turn:
    out_of_scope = row["question"] == OUT_OF_SCOPE
    focus, known = (tuple(row[column].split()) if column in row else None for column in ("focus", "known"))
    questions = () if out_of_scope else (row["question"],)
    return Turn(row["text"], questions, out_of_scope, row.get("response", ""), focus, known)
