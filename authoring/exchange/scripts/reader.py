"""Reads a station script's text. Every word of it ends up in an entry, a heading or a notice."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from authoring.base.errors import Refusal
from authoring.base.wording import ANSWER_LIMIT, NAME_LIMIT, one_line, quoted
from authoring.exchange.scripts import headings
from authoring.exchange.scripts.blocks import Block, read_blocks
from authoring.exchange.scripts.documents import CHARACTER_LIMIT
from authoring.exchange.scripts.inline import shown, unquoted, without_asked_mark
from authoring.exchange.scripts.lines import joined, read_line
from authoring.exchange.scripts.marks import read_mark
from authoring.exchange.scripts.sections import Section, read_sections
from authoring.exchange.scripts.station import ANSWERS, ONLY_IF_ASKED, Entry, Station
from authoring.exchange.scripts.voice import Narration, is_plainly_speech

ENTRY_LIMIT = 1_000
_SET_APART = {
    "note": ("diagnosis", "finding", "briefing"),
    "examiner": ("diagnosis", "finding"),
    "briefing": ("diagnosis", "examiner"),
}
"""The labels that give an item another role than its section's."""


def read_script(text: str) -> Station:
    """Its lines have a question only where the script names one."""
    _check_size(text)
    station = Station()
    blocks = read_blocks(text, station.notices)
    if len(blocks) > 2 * ENTRY_LIMIT:
        raise _too_long(f"{len(blocks):,} lines")
    sections = read_sections(blocks)
    spoken = [section for section in sections if section.role == "line"]
    narration = Narration.of(
        [*(block.text for block in blocks if block.level), *(b.label for each in spoken for b in each.blocks)],
        [block.text for section in spoken for block in section.blocks if block.label != ANSWERS],
    )
    was_exported = any(block.label == ANSWERS for block in blocks)
    filled = {section.heading for section in sections if section.blocks}
    for section in sections:
        names_questions = any(block.label == ANSWERS for block in section.blocks)
        is_spoken = names_questions or (not was_exported and _is_spoken_after_all(section))
        station.entries += map(_tidied, _entries(replace(section, role="line") if is_spoken else section, narration))
        if not section.blocks and (section.lead_in or not any(section.heading in each for each in filled)):
            station.entries.append(
                _tidied(Entry("note", section.lead_in or section.heading, section.lead_in and section.heading))
            )
    if len(station.entries) > ENTRY_LIMIT:
        raise _too_long(f"{len(station.entries):,} lines")
    station.notices = list(dict.fromkeys(station.notices))
    station.entries = _with_summary_apart([entry for entry in station.entries if entry.text])
    return station


def _with_summary_apart(entries: list[Entry]) -> list[Entry]:
    """Where the patient has lines, a summary in the third person only repeats them, and may give the case away."""
    if not any(entry.words for entry in entries):
        return entries
    return [
        replace(entry, role="note", flag="")
        if entry.flag == "third person"
        and not entry.label
        and re.search("(?i)summary|overview|synopsis", entry.heading)
        else entry
        for entry in entries
    ]


def _check_size(text: str) -> None:
    if len(text) > CHARACTER_LIMIT:
        raise Refusal(
            f"It has {len(text):,} characters; the limit for a script is {CHARACTER_LIMIT:,}. Import one station."
        )
    if len(longest := max(text.splitlines(), key=len, default="")) > ANSWER_LIMIT:
        raise Refusal(f"The paragraph {quoted(longest)} is over {ANSWER_LIMIT:,} characters. Break it up.")


def _too_long(size: str) -> Refusal:
    return Refusal(f"It has {size}; the limit for a script is {ENTRY_LIMIT:,}. Import one station at a time.")


def _entries(section: Section, narration: Narration) -> Iterator[Entry]:
    blocks = _with_mnemonics(section.blocks)
    if section.role == "line":
        yield from _lines(section, blocks, narration)
        return
    heading = ": ".join(filter(None, (section.heading, section.lead_in)))
    for block in blocks:
        if section.role == "mark":
            yield read_mark(heading, block)
        else:
            role = headings.role_of(block.label)
            role = role if role in _SET_APART.get(section.role, ()) else section.role
            yield Entry(role or section.role, " | ".join([block.text, *block.more]), heading, block.label)


def _is_spoken_after_all(section: Section) -> bool:
    """Under "On examination", a patient may say "It hurts when I bend"."""
    blocks = section.blocks
    speech = sum(is_plainly_speech(block.text) and bool(block.label or unquoted(block.text)) for block in blocks)
    is_open = section.role in ("finding", "diagnosis", "direction", "note") and bool(section.heading)
    return is_open and 2 * speech >= len(blocks) > 0


def _lines(section: Section, blocks: list[Block], narration: Narration) -> list[Entry]:
    heading, lead_in = section.heading, section.lead_in
    entries: list[Entry] = []
    # A lead-in is the label of a plain list, and the heading of a labelled one.
    is_label = bool(lead_in) and not any(block.label for block in blocks)
    if lead_in and not is_label:
        rest, marked = without_asked_mark(lead_in)
        heading = f"{': '.join(filter(None, (heading, rest)))} {ONLY_IF_ASKED if marked else ''}".strip()
    is_list = is_label and bool(without_asked_mark(lead_in)[0]) and not headings.lists_negatives(lead_in)
    for before, block in zip([Block(""), *blocks], blocks, strict=False):
        places = [place for place, entry in enumerate(entries) if entry.role == "line"]
        if block.label == ANSWERS and not places:
            entries.append(Entry("note", block.text, heading, "Question with no line"))
            continue
        if block.label == ANSWERS:
            entries[places[-1]] = replace(entries[places[-1]], question=block.text)
            continue
        for entry in read_line(heading, lead_in if is_label else block.label, block.text, narration, before.text):
            if is_list and entries and entry.role == entries[-1].role == "line":
                entry = joined(entries.pop(), entry)
            entries.append(entry)
        entries += [Entry("direction", cell, heading, block.label) for cell in block.more]
    return entries


def _with_mnemonics(blocks: list[Block]) -> list[Block]:
    """ "S", "O", "C" become "Site", "Onset", "Character", and "S – Site" just "Site"."""
    spelled: list[Block] = []
    for is_initial, group in groupby(map(_without_initial, blocks), lambda each: len(each.label) == 1):
        run = list(group)
        labels = [block.label for block in run]
        labels = headings.spelled_out(labels) if is_initial else labels
        spelled += [replace(block, label=label) for block, label in zip(run, labels, strict=True)]
    return spelled


def _without_initial(block: Block) -> Block:
    if found := re.fullmatch(r"([A-Z])\s*[–—(-]\s*(\1[a-z][^()]+)\)?", block.label):
        return replace(block, label=found[2])
    return block


def _tidied(entry: Entry) -> Entry:
    text, words, question = (one_line(shown(each)) for each in (entry.text, entry.words, entry.question))
    heading, label = (one_line(shown(each)) for each in (entry.heading, entry.label))
    if max(len(heading), len(label)) > NAME_LIMIT:
        raise Refusal(
            f"The heading or label {quoted(max(heading, label, key=len))} is over {NAME_LIMIT} characters. Shorten it."
        )
    if len(text) > ANSWER_LIMIT:
        raise Refusal(f"The paragraph {quoted(text)} is over {ANSWER_LIMIT:,} characters. Break it up.")
    return replace(entry, text=text, words=words, question=question, heading=heading, label=label)
