"""Reads QnA Maker's exports: knowledge bases and synonyms, as TSV or Excel."""

import csv
import json
import re
from contextlib import suppress

from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import counted, key_of, one_line, quoted
from authoring.exchange.files import File
from authoring.exchange.formats.intents import Collector, mappings, text_of
from authoring.exchange.package import Package, Reading
from authoring.exchange.tables import (
    HEADER_SEARCH,
    TEXT_SUFFIXES,
    WORKBOOK_SUFFIXES,
    first_lines,
    read_tables,
    table_text,
)
from authoring.exchange.workbooks import Rows, refuse_reformatted
from ranking.corpus import Response
from ranking.responses.slots import escape_braces

_TOPIC = re.compile(r"(?:^|\|)\s*(?:topic|category)\s*:([^|]+)", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')

_FALSE = {"false", "0", "no"}

Pair = dict[str, str]


def read(files: list[File]) -> list[Reading]:
    readings = []
    for file in [file for file in files if file.suffix in TEXT_SUFFIXES | WORKBOOK_SUFFIXES]:
        tables = _tables(file)
        ours = {name: rows for name, rows in tables.items() if any(map(_header_score, rows[:HEADER_SEARCH]))}
        if ours:
            files.remove(file)
            readings += [_read_table(name, rows) for name, rows in ours.items()]
            readings[-1].notices += [f"{name}: not QnA Maker’s, so it was ignored." for name in tables.keys() - ours]
    return readings


def _column(cell: str) -> str:
    """A spreadsheet's user may have spaced "QnaId" out."""
    return re.sub("[ _-]", "", key_of(cell[:30]))


def _id(value: object) -> str:
    """A spreadsheet may have made 2.0 of 2."""
    return re.sub(r"[.,]0+$", "", str(value).strip())


def _header_score(row: list[str]) -> int:
    """Its own columns tell an export from a question sheet, whose rows are not grouped by their answers."""
    names = set(map(_column, row)) - {""}
    is_export = "qnaid" in names or names >= {"source", "metadata"}
    return int(names == {"synonyms"} or (is_export and names >= {"question", "answer"} and "variant" not in names))


def _tables(file: File) -> dict[str, Rows]:
    """QnA Maker quotes nothing in a TSV, so a quotation mark there is text. A spreadsheet that saves it again does."""
    if file.suffix in TEXT_SUFFIXES and _header_score(first_lines(text := table_text(file))[0].split("\t")):
        rows = [line.split("\t") for line in re.split("\r\n|\r|\n", text)]
        widths = {len(row) for row in rows if "".join(row).strip()}
        if len(widths) == 1:
            return {file.path: [[_unquoted(cell) for cell in row] for row in rows]}
    return read_tables(file, _header_score)


def _unquoted(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell


def _read_table(name: str, rows: Rows) -> Reading:
    collector = Collector(Reading(name, Package()))
    start = next(number for number, row in enumerate(rows) if _header_score(row))
    header = list(map(_column, rows[start]))
    filled = [(f"{name}, row {n}", row) for n, row in enumerate(rows[start + 1 :], start + 2) if "".join(row).strip()]
    for place, row in filled:
        for column, (title, cell) in enumerate(zip(header, row, strict=False)):
            if title in ("question", "answer", "synonyms"):
                refuse_reformatted(cell, place, column)
    if "question" in header:
        _read_pairs(collector, [dict(zip(header, row, strict=False)) | {"": place} for place, row in filled])
    else:
        for _, row in filled:
            words = next(csv.reader([one_line(",".join(filter(None, row)))[:10_000]], skipinitialspace=True), [""])
            collector.add_concept(words[0], words)
    return collector.finish()


def _read_pairs(collector: Collector, rows: list[Pair]) -> None:
    """Rows with one id, or else with one answer, are wordings of one question. A row's place is under the key ""."""

    def identity(row: Pair) -> str:
        return _id(row.get("qnaid", "")) or repr([row["answer"], row.get("metadata")])

    for row in rows:
        if not key_of(row.get("answer", "")):
            collector.note(row[""], "QnA Maker writes an answer in every row. This one has none, and was left out")
    pairs = grouped((identity(row), row) for row in rows if key_of(row.get("answer", "")))
    for pair_id, (first, *others) in pairs.items():
        for row in (first, *others):
            if not key_of(row.get("question", "")):
                raise Refusal(f"{row['']}: the “Question” cell is empty.")
        topic = _TOPIC.search(first.get("metadata", ""))
        question = collector.question(pair_id, first["question"], one_line(topic[1]) if topic else "")
        wordings = [row["question"] for row in (first, *others) if one_line(row["question"]) != question.text]
        collector.add_variants(pair_id, wordings, first[""])
        collector.change(pair_id, response_class=question.text)
        collector.add_responses(question.text, [Response("", "", escape_braces(first["answer"].replace("\\n", "\n")))])
    standing = {pair_id for pair_id, (first, *_) in pairs.items() if key_of(first.get("iscontextonly", "")) in _FALSE}
    for pair_id, (first, *_) in pairs.items():
        _read_prompts(collector, pair_id, first, standing)
    source = collector.reading.source
    if suggested := sum(len(first.get("suggestedquestions", "")) > 2 for first, *_ in pairs.values()):
        collector.note(source, f"the unreviewed suggestions for {counted(suggested, 'question')} were left out")
    collector.note(
        source, "sources, and metadata other than a topic, were left out. Markdown in answers stays as typed"
    )


def _read_prompts(collector: Collector, pair_id: str, row: Pair, standing: set[str]) -> None:
    """A prompt's text becomes a variant of its target. That is a rejoinder, unless it is `standing` on its own."""
    with suppress(ValueError, RecursionError):
        for prompt in mappings(json.loads(row.get("prompts", "").strip() or "[]")):
            fields = {name.lower(): value for name, value in prompt.items()}
            target_id, shown = _id(fields.get("qnaid")), text_of(fields.get("displaytext"))
            if not (target := collector.questions.get(target_id)):
                collector.note(row[""], f"the prompt {quoted(shown)} leads to no row of this file, and was left out")
            elif target_id != pair_id:
                if target_id not in standing:
                    collector.change(target_id, follows=(*target.follows, collector.questions[pair_id].text))
                if key_of(shown) != key_of(target.text):
                    collector.add_variants(target_id, [shown], row[""])
        return
    collector.note(row[""], "its follow-up prompts could not be read, and were left out")
