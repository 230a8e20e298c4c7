"""Tables, told apart by their shape: answers by label, and grading sheets."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from ranking.chatscript.notices import Notice, Source, quoted
from ranking.chatscript.project import table_rows
from ranking.chatscript.script import Statement
from ranking.chatscript.tokens import Token, quoted_text, spaced, unquote


@dataclass(frozen=True, slots=True)
class Cell:
    source: Source
    start: int
    text: str


@dataclass(slots=True)
class Tables:
    answers: dict[str, Cell] = field(default_factory=dict)
    """By label, in upper case."""
    grading: dict[str, list[tuple[str, list[Cell]]]] = field(default_factory=dict)
    """For each section, its headings and the labels under each."""


def read_tables(tables: Sequence[Statement], labels: Container[str], notices: list[Notice]) -> Tables:
    found = Tables()
    others = []
    for table in tables:
        rows = table_rows(table)
        texts = [row for row in rows if len(row) > 1 and row[0].kind == "word" and row[1].kind == "string"]
        if 2 * len(texts) > len(rows) and any(row[0].text.upper() in labels for row in texts):
            _read_answers(table.source, rows, labels, found.answers, notices)
        elif items := _grading_items(table.source, rows, labels):
            title = _title(table.arguments[-1].text if table.arguments else table.name)
            found.grading.setdefault(title, []).extend(items)
        else:
            others.append((table, rows))
    for table, rows in others:
        titles = [_title(spaced(row)) for row in rows]
        if titles and all(title in found.grading for title in titles):
            found.grading = {title: found.grading[title] for title in (*titles, *found.grading)}
        else:
            cause = (
                f"The table {quoted(table.name)} holds neither answers nor a grading sheet. Rows left out: {len(rows)}."
            )
            notices.append(table.source.notice(table.start, "table", cause))
    return found


def _title(text: str) -> str:
    return unquote(text).replace("_", " ").strip()


def _read_answers(
    source: Source, rows: list[list[Token]], labels: Container[str], answers: dict[str, Cell], notices: list[Notice]
) -> None:
    for head, *rest in rows:
        label, text = head.text.upper(), quoted_text(rest)
        if label not in labels:
            cause = f"No rule has the label {quoted(head.text)}, so this answer is never said. It is left out."
            notices.append(source.notice(head.start, "table", cause))
        elif not text.strip():
            notices.append(source.notice(head.start, "table", f"The row for {quoted(head.text)} has no answer."))
        else:
            if len(rest) > 1 or rest[0].kind != "string":
                cause = f"This answer is not within one pair of quotation marks. It is read as {quoted(text)}."
                notices.append(source.notice(rest[0].start, "syntax", cause))
            if (earlier := answers.get(label)) and earlier.text != text:
                cause = f"A later row also answers {quoted(head.text)}, so this one is left out."
                notices.append(earlier.source.notice(earlier.start, "table", cause))
            answers[label] = Cell(source, head.start, text)


def _grading_items(source: Source, rows: list[list[Token]], labels: Container[str]) -> list[tuple[str, list[Cell]]]:
    items: list[tuple[str, list[Cell]]] = []
    for row in rows:
        first = row[0].text
        if row[0].kind == "string" or not (first.isupper() and ("_" in first or first in labels)):
            items.append((_title(first), []))
            row = row[1:]
        if not items:
            return []
        items[-1][1].extend(Cell(source, token.start, token.text) for token in row if token.text not in ("*", "..."))
    cells = [cell for _, under in items for cell in under]
    return items if 2 * sum(cell.text.upper() in labels for cell in cells) > len(cells) else []
