"""Finds the headings, items and table rows in Markdown, or in text that was pasted or taken from a PDF."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from authoring.exchange.scripts import headings
from authoring.exchange.scripts.inline import plain, unquoted
from authoring.exchange.scripts.labels import QUESTION, has_label, split_fields, split_label
from authoring.exchange.scripts.station import ANSWERS

UNMARKED = 7
"""The level of a heading that is only bold, in capitals, or on a line of its own."""
LEAD_IN = 8
"""The level of "Medications:" above a list."""
HEADING_WORDS = 9
NARROWEST_WRAP, WIDEST_WRAP = 50, 160
FULL_LINE = 0.8
"""A line was wrapped if, with the next word, it would be this share of the longest line."""

_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[A-Z][a-z]))(.*?)(?:\s+#+)?")
_BULLET = re.compile(
    r"(?:[-*+–—o§](?=\s)|-(?=[A-Z*])|[•·▪●◦○■□☐☑✓✔➢➤►‣\uf000-\uf8ff]|\(?(?:\d{1,2}"
    r"|[a-h])[.)](?=\s))\s*(?:\[[ xX]?\]\s+)?"
)
_RULE = re.compile(r"(?:[-=_*~]\s*){3,}|```\w*")
_COLUMN_GAP = re.compile(r"\t+| {3,}")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff\ue000-\ue003]")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    label: str = ""
    level: int = 0
    """From 1 for a heading, and 0 for anything else."""
    indent: int = 0
    is_item: bool = False
    more: tuple[str, ...] = ()
    """A table row's cells after the second."""


@dataclass(slots=True)
class _Line:
    """A line with any that it was wrapped onto. `cells` is Markdown, and has several for a row of a table."""

    cells: list[str]
    indent: int
    bullet: str
    """Its mark, which is "1" for any number, or else nothing."""
    after_gap: bool
    width: int
    level: int = 0


def read_blocks(text: str, notices: list[str]) -> list[Block]:
    lines = _unwrapped(text)
    blocks: list[Block] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        under_heading = bool(blocks) and bool(blocks[-1].level) and len(blocks) > 1
        if len(line.cells) > 1:
            blocks += _row(line, notices)
        elif level := line.level or _heading_level(line, following, under_heading):
            blocks.append(Block(plain(line.cells[0]).rstrip(" :"), level=level, indent=line.indent))
        else:
            for label, words in map(split_label, split_fields(line.cells[0])):
                blocks.append(Block(words, label, indent=line.indent, is_item=bool(line.bullet)))
    return list(_with_run_in_headings(_paired([block for block in blocks if block.text or block.label])))


def _with_run_in_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    above = Block("")
    for block in blocks:
        above = block if block.level else above
        is_next = headings.is_main_history(above.text) and headings.is_main_history(block.label)
        if is_next and above.level >= UNMARKED and not block.text.isdigit():
            yield (above := Block(block.label, level=UNMARKED))
        yield block


def _unwrapped(text: str) -> list[_Line]:
    text = re.sub("[\ufb00-\ufb06\xa0\u202f]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    raws = textwrap.dedent("\n".join(_INVISIBLE.sub("", text).splitlines())).split("\n")
    widest = max(len(" ".join(raw.split())) for raw in raws)
    lines: list[_Line] = []
    after_gap = True
    for raw in raws:
        body = re.sub(r"^(?:>\s*)+", "", re.sub(r"\s{5,}", "\t" if "\t" in raw else "   ", raw.strip())).removesuffix(
            "\\"
        )
        if not body or _RULE.fullmatch(body) or re.fullmatch(r"[|:\s-]+", body):
            if not after_gap and re.fullmatch("={3,}|-{3,}", body) and _could_be_heading(lines[-1]):
                lines[-1].level = 1 if body[0] == "=" else 2
            after_gap = not body.startswith("|")
            continue
        line = _line(body, len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip()), after_gap)
        if lines and _wraps_label(lines[-1], line):
            lines[-1].cells[: len(line.cells)] = map(" ".join, zip(lines[-1].cells, line.cells, strict=False))
        elif lines and _continues(lines[-1], line, widest):
            lines[-1].cells[-1] += f" {line.cells[0]}"
            lines[-1].width = line.width
        else:
            lines.append(line)
        after_gap = False
    return lines


def _line(body: str, indent: int, after_gap: bool) -> _Line:
    width = len(" ".join(body.split()))
    if heading := _HEADING.fullmatch(body):
        return _Line([heading[2]], indent, "", after_gap, width, len(heading[1]))
    if body.startswith("|") or (body.count(" | ") == 1 and ":" not in body.partition("|")[0]):
        cells = re.split(r"(?<!\\)\|", re.sub(r"<br ?/?>", " ", body.removeprefix("|").removesuffix("|")))
        return _Line([cell.strip() for cell in cells], indent, "", after_gap, 0)
    bullet = _BULLET.match(body)
    body = body[bullet.end() :] if bullet else body
    cells = _COLUMN_GAP.split(body)
    is_row = len(cells) > 1 and not has_label(cells[0]) and not re.search(r"[.,!\"“]", cells[0])
    # Justified text has wide gaps too, but between all its words.
    is_row = is_row and ("\t" in body or len(cells) == 2 or all(len(cell) < 4 for cell in cells[2:]))
    has_scores = len(cells) > 1 and all(re.fullmatch(r"[\d/½.☐□]{1,4}", cell) for cell in cells[1:])
    is_row = is_row or (has_scores and not cells[0].endswith(":")) or headings.is_table_header(tuple(cells))
    return _Line(
        cells if is_row else [body],
        indent,
        re.sub(r"\W*\w+\W+", "1", bullet[0].strip()) if bullet else "",
        after_gap,
        width,
    )


def _wraps_label(before: _Line, line: _Line) -> bool:
    """In a PDF's table, the left cell may run on below, beside more of the right one."""
    is_below = len(before.cells) == 2 >= len(line.cells) and line.indent == before.indent and not line.after_gap
    is_rest = line.cells[0][:1].islower() and len(line.cells[0].split()) <= 3 and before.cells[0][:1].isupper()
    return is_below and is_rest and bool(before.width) and not line.bullet and not has_label(line.cells[0])


def _continues(before: _Line, line: _Line, widest: int) -> bool:
    text, earlier = line.cells[0], before.cells[-1]
    if line.after_gap or line.bullet or line.level or before.level or len(line.cells) > 1 or not before.width:
        return False
    if not text or earlier.endswith(":") or re.fullmatch(r"\*\*[^*]+\*\*", earlier):
        return False
    if text[0].islower() and earlier[-1:] not in '.?!"”' and before.width >= NARROWEST_WRAP:
        return not re.match(r"\S+: ", text)
    if has_label(text) or text.startswith("**") or headings.is_known(text):
        return False
    if earlier.count("“") > earlier.count("”") or earlier.count('"') % 2:
        return True
    was_full = NARROWEST_WRAP <= widest <= WIDEST_WRAP and before.width + len(text.split()[0]) >= FULL_LINE * widest
    hangs = line.indent > before.indent and (before.bullet or len(before.cells) > 1 or has_label(earlier))
    ended = earlier[-1:] in '"”' or (earlier[-1:] in ".?!" and text[-1] not in ".?!" and line.width < NARROWEST_WRAP)
    return (hangs and earlier[-1:] not in '"”') or (was_full and not ended and not text.endswith(":"))


def _could_be_heading(line: _Line) -> bool:
    text = plain(line.cells[0])
    return (
        len(line.cells) == 1
        and 0 < len(re.sub(r"\([^()]*\)", "", text).split()) <= HEADING_WORDS
        and not re.search(r"[.!?,;\"”\]]$|^[(\[]|^I\b[ '’]", text)
    )


def _heading_level(line: _Line, following: _Line | None, under_heading: bool) -> int:
    markdown = line.cells[0]
    text = plain(markdown)
    if following and following.cells[0].startswith(ANSWERS):
        return 0
    known = headings.is_known(text)
    is_capitals = text.partition("(")[0].isupper() and len(text.split()) > 1
    if text.endswith(":") and following and len(text.split()) <= 2 * HEADING_WORDS:
        return UNMARKED if (known or is_capitals) and not line.bullet else LEAD_IN
    if not _could_be_heading(line) or not following:
        return 0
    label, words = split_label(markdown)
    is_bold = bool(re.fullmatch(r"(\*\*|__)(?:(?!\1).)+\1", markdown))
    if line.bullet:
        opens_list = following.indent > line.indent or (following.bullet != line.bullet and (known or is_bold))
        return 0 if label or not opens_list else LEAD_IN if following.indent > line.indent else UNMARKED
    if label:
        is_title = is_bold or text.isupper() or re.match(r"(?:osce|station|case|part|section)\b", label, re.IGNORECASE)
        stays_inline = headings.role_of(label) in ("diagnosis", "finding") or headings.is_history(label)
        return UNMARKED if is_title and not stays_inline and len(words) > 3 and not words[0].isdigit() else 0
    if known or is_bold:
        return UNMARKED
    if (
        (under_heading and not following.bullet)
        or text[0].islower()
        or re.match(r"(?:no|nil|none|nkda|you|he|she)\b", text, re.IGNORECASE)
    ):
        return 0
    leads = bool(following.bullet) or len(following.cells) > 1 or not _could_be_heading(following)
    leads = leads or has_label(following.cells[0])
    return UNMARKED if (leads and not headings.is_known(plain(following.cells[0]))) or line.after_gap else 0


def _row(line: _Line, notices: list[str]) -> list[Block]:
    cells = tuple(plain(cell) for cell in line.cells)
    if headings.is_table_header(cells):
        notices.append(f"“{' | '.join(filter(None, cells))}” was read as the header of a table.")
        return []
    if len(cells) > 2 and re.fullmatch(r"\d{0,2}\.?", cells[0]):
        cells = cells[1:]
    first, *rest = [cell for cell in cells if cell] or [""]
    if not rest:
        is_heading = cells[0] and (line.cells[0].startswith("**") or first.isupper() or headings.is_known(first))
        label, words = ("", first) if is_heading else split_label(next(filter(None, line.cells), ""))
        return [Block(words.rstrip(":"), label, level=UNMARKED if is_heading else 0, is_item=True)]
    if len(rest) == 3 and len(rest[1].split()) <= 3 and rest[1][0].isalpha() and not rest[0].isdigit():
        return [Block(rest[0], first.rstrip(":"), is_item=True), Block(rest[2], rest[1].rstrip(":"), is_item=True)]
    if len(rest) == 2 and len(rest[0].split()) <= 4 < len(rest[1].split()) and headings.is_history(first):
        return [Block(first, level=UNMARKED), Block(rest[1], rest[0].rstrip(":"), is_item=True)]
    return [Block(rest[0], first.rstrip(":"), indent=line.indent, is_item=True, more=tuple(rest[1:]))]


def _paired(blocks: list[Block]) -> Iterator[Block]:
    """A question on a line of its own, or after "Q:" or "Doctor:", is the label of the answer below it."""
    place = 0
    while place < len(blocks):
        block, answer = blocks[place], blocks[place + 1] if place + 1 < len(blocks) else None
        asked = unquoted(block.text) or block.text
        is_asked = block.label.casefold() in ("q", "question", "doctor", "dr", "student", "candidate", "nurse")
        is_answer = answer and answer.label.casefold() in ("a", "answer", "patient", "pt", "sp", "response", "actor")
        is_bare = not block.label and QUESTION.fullmatch(block.text) and not re.search(r"\b(?:I|me|my)\b", asked)
        is_reply = answer and is_bare and (is_answer or not answer.label) and not answer.text.rstrip('"”').endswith("?")
        if answer and not answer.level and ((is_asked and is_answer) or is_reply):
            block, place = replace(answer, label=asked, indent=block.indent), place + 1
        yield block
        place += 1
