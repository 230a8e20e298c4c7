"""Reads question, dialogue, response and fact sheets."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from authoring.base.errors import Refusal, at
from authoring.base.grouping import grouped
from authoring.base.wording import (
    MADE_NAME_LIMIT,
    NAME_LIMIT,
    OUT_OF_SCOPE,
    TURN_LIMIT,
    checked,
    checked_prose,
    checked_question,
    key_of,
    one_line,
    quoted,
    split_list,
)
from authoring.exchange.conditions import parse_condition
from authoring.exchange.files import File
from authoring.exchange.package import Label, LoggedDialogue, LoggedTurn, Package, Reading
from authoring.exchange.sheet import NotASheet, Row, Sheet, faq_rows, has_header, header_score, not_a_sheet
from authoring.exchange.stamps import STAMP, Stamper
from authoring.exchange.tables import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, read_tables
from ranking.corpus import Intention, Question, Response

_YES = {"yes", "y", "true", "1", "x"}
_NO = {"", "no", "n", "false", "0"}


def read(files: list[File], character_id: int | None = None) -> list[Reading]:
    """With the id of the character that they go into, the rows that it exported are told from new ones."""
    readings = []
    for file in [file for file in files if file.suffix in TEXT_SUFFIXES | WORKBOOK_SUFFIXES]:
        found, faults, tables = [], [], read_tables(file, header_score)
        if file.suffix in TEXT_SUFFIXES and not any(map(has_header, tables.values())) and (pairs := faq_rows(file)):
            tables = {file.path: pairs}
        for name, rows in tables.items():
            try:
                found += [Sheet(name, rows)] if rows else []
            except NotASheet as fault:
                faults.append(fault)
        if not found:
            if file.chosen:
                raise faults[0] if faults else not_a_sheet(file.path)
            continue
        files.remove(file)
        for sheet in found:
            readings.append(Reading(sheet.name, Package(), sheet.notices))
            plain = (
                _set_exported_aside(sheet, Stamper(character_id), readings[-1])
                if character_id and STAMP in sheet.columns
                else sheet
            )
            _READERS[sheet.kind](sheet, plain, readings[-1])
        readings[-1].notices += [f"{fault} It was ignored." for fault in faults]
        readings[-1].notices += [f"{name} is hidden or empty, and was ignored." for name in tables if not tables[name]]
    return readings


def _set_exported_aside(sheet: Sheet, stamper: Stamper, reading: Reading) -> list[Row]:
    """Move exported rows into the reading, and return the rest. Among copies, the least edited is the original."""
    rows = [(row, stamper.read(sheet.kind, row.place, _cells(sheet, row))) for row in sheet]
    alike = grouped((row[STAMP], exported) for row, exported in rows if exported)
    originals = {id(min(copies, key=lambda each: len(each.edits))) for copies in alike.values()}
    others, above = [], None
    for row, exported in rows:
        if exported and id(exported) in originals:
            reading.exported.append(above := exported)
        elif sheet.kind == "dialogues" and above and row["dialogue"] == above.cells.get("dialogue"):
            above.added_after = [*(above.added_after or ()), _cells(sheet, row)]
        elif sheet.kind == "questions" and exported and "question" not in exported.edits:
            # What a copy merely repeats must not undo what has changed since.
            others.append(replace(row, cells={"question": row["question"]} | exported.edits))
        else:
            others.append(row)
    return others


def _cells(sheet: Sheet, row: Row) -> dict[str, str]:
    return {name: "\n".join(row.variants) if name == "variant" else row[name] for name in sheet.columns if name}


def _questions(sheet: Sheet, rows: Iterable[Row], reading: Reading) -> None:
    questions: dict[str, Question] = {}
    variants: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        with at(row.place):
            if not row["question"]:
                raise Refusal("the “question” cell is empty. Repeat the question on each of its rows.")
            text = checked_question(row["question"])
            key = key_of(text)
            question = questions.setdefault(key, Question(text))
            topic = _one_value(question, "topic", question.topic, row)
            leads_to = _one_value(question, "class", question.response_class, row)
            questions[key] = replace(question, topic=topic, response_class=leads_to)
            variants[key] += [checked(variant, "variant") for variant in row.variants]
            if row["answer"]:
                reading.package.answers.setdefault(question.text, []).append(checked_prose(row["answer"], "answer"))
    reading.package.questions = [replace(q, variants=tuple(variants[key])) for key, q in questions.items()]


def _one_value(question: Question, column: str, earlier: str, row: Row) -> str:
    value = row[column] and checked(row[column], column)
    if earlier and value and key_of(earlier) != key_of(value):
        raise Refusal(
            f"{quoted(question.text)} has the {column} {quoted(value)} here, and {quoted(earlier)} above. Keep one."
        )
    return earlier or value


def _dialogues(sheet: Sheet, rows: Iterable[Row], reading: Reading) -> None:
    turns: dict[str, list[LoggedTurn]] = defaultdict(list)
    previous, resumed = "", []
    for number, row in enumerate(rows, 1):
        with at(row.place):
            if "dialogue" in sheet.columns and not row["dialogue"]:
                raise Refusal("the “dialogue” cell is empty. Repeat the dialogue’s name on each of its rows.")
            name = checked(row["dialogue"] or str(number), "dialogue’s name", NAME_LIMIT)
            if name != previous and name in turns:
                resumed.append(f"{row.place}: dialogue {quoted(name)} goes on here, after other dialogues’ rows.")
            previous = name
            turns[name].append(turn_in(_cells(sheet, row)))
            if row["response"]:
                reading.places.setdefault(one_line(row["response"]), row.place)
    if resumed:
        reading.notices.append(f"{resumed[0]} Rows with one name were read as one dialogue.")
    if "dialogue" not in sheet.columns:
        reading.notices.append(f"{sheet.name}: there is no “dialogue” column, so each row is a dialogue of its own.")
    reading.package.dialogues = [LoggedDialogue(name, tuple(said)) for name, said in turns.items()]


def turn_in(cells: Mapping[str, str]) -> LoggedTurn:
    row = defaultdict(str, {"focus": "?", "known": "?"} | dict(cells))
    asked = [text for text in (row["question"], *row["second_question"].splitlines()) if text.strip()]
    if row["response"] and not asked:
        raise Refusal("this turn names a response but no question. Fill in the question, or clear the response.")
    if key_of(row["kept_out"]) not in _YES | _NO:
        raise Refusal(f"“kept_out” is {quoted(row['kept_out'])}. Write “yes”, or leave it empty.")
    questions = () if list(map(key_of, asked)) == [OUT_OF_SCOPE] else tuple(map(checked_question, asked))
    return LoggedTurn(
        checked(row["text"], "turn’s text", TURN_LIMIT),
        labels=(Label(questions, one_line(row["response"])),) if asked else (),
        focus=names_in(row["focus"]) if row["focus"] != "?" else None,
        known=names_in(row["known"]) if row["known"] != "?" else None,
        kept_out=key_of(row["kept_out"]) in _YES,
    )


def _responses(sheet: Sheet, rows: Iterable[Row], reading: Reading) -> None:
    responses: dict[str, Response] = {}
    for row in rows:
        with at(row.place):
            response = response_in(row.cells)
            if responses.setdefault(key_of(response.name), response) != response:
                raise Refusal(f"another response above is also called {quoted(response.name)}. Give each its own name.")
    reading.package.responses = list(responses.values())


def response_in(cells: Mapping[str, str]) -> Response:
    row = defaultdict(str, cells)
    if not row["text"]:
        raise Refusal("the response has no text.")
    return Response(
        checked(row["response"], "response’s name", MADE_NAME_LIMIT),
        checked(row["class"], "response’s class", MADE_NAME_LIMIT),
        checked_prose(row["text"], "response"),
        Intention(
            one_line(row["topic"]),
            names_in(row["focus"]),
            one_line(row["speech_act"]),
            one_line(row["grounding_act"]),
            names_in(row["attributes"]),
        ),
        tuple(parse_condition(line) for line in row["conditions"].splitlines() if line.strip()),
        tuple(split_list(row["tags"])),
    )


def _facts(sheet: Sheet, rows: Iterable[Row], reading: Reading) -> None:
    for row in rows:
        with at(row.place):
            name, value = checked(row["fact"], "fact’s name", NAME_LIMIT), checked_prose(row["value"], "fact")
            if reading.package.facts.setdefault(name, value) != value:
                raise Refusal(f"the fact {quoted(name)} has another value above. Keep one.")


def names_in(cell: str) -> tuple[str, ...]:
    return tuple(re.sub("[,;]", " ", one_line(cell)).split())


_READERS: dict[str, Callable[[Sheet, Iterable[Row], Reading], None]] = {
    "questions": _questions,
    "dialogues": _dialogues,
    "responses": _responses,
    "facts": _facts,
}
