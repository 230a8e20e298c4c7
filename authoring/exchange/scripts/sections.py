"""Groups a script's blocks under their headings, and says whom each section is for."""

import re
from dataclasses import dataclass, field

from authoring.exchange.scripts import headings
from authoring.exchange.scripts.blocks import LEAD_IN, UNMARKED, Block
from authoring.exchange.scripts.station import Role

_PARTS = ("line", "briefing", "examiner", "mark")
"""The roles of a script's main parts. Each is addressed to someone, and may have headings of its own."""


@dataclass(slots=True)
class Section:
    role: Role
    heading: str = ""
    lead_in: str = ""
    """The words above a list, such as "Medications"."""
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Open:
    block: Block
    role: Role
    is_part: bool


def read_sections(blocks: list[Block]) -> list[Section]:
    """A heading with nothing under it is a section with no blocks."""
    sections: list[Section] = []
    if blocks and _is_title(blocks):
        sections.append(Section("title", blocks=[Block(blocks[0].text)]))
        blocks = blocks[1:]
    actors = [place for place, block in enumerate(blocks) if block.level and headings.role_of(block.text) == "line"]
    above: list[_Open] = []
    sections.append(Section("note" if actors else "line"))
    for place, block in enumerate(blocks):
        if block.level:
            has_lines = any(section.role == "line" and section.blocks for section in sections)
            above = _opened(above, block, actor_follows=bool(actors) and place < actors[-1], has_lines=has_lines)
            is_parent = len(above) > 1 and above[-2].block is blocks[place - 1]
            if not sections[-1].blocks and is_parent:
                sections.pop()
            if above[-1].is_part and headings.says_more(block.text):
                sections.append(Section("note", blocks=[Block(block.text)]))
            sections.append(_section(above))
            continue
        while above and above[-1].block.level == LEAD_IN and _ends_list(above[-1].block, sections[-1], block):
            above.pop()
            sections.append(_section(above))
        sections[-1].blocks.append(block)
    return [section for section in sections if section.blocks or section.heading or section.lead_in]


def _is_title(blocks: list[Block]) -> bool:
    first, levels = blocks[0], [block.level for block in blocks[1:] if block.level]
    if (
        not 0 < first.level < LEAD_IN
        or headings.is_history(first.text)
        or headings.role_of(first.text) not in (None, "note")
    ):
        return False
    is_alone = first.level < min(levels, default=UNMARKED)
    return (
        is_alone
        or bool(re.match(r"(?i)osce|station|case\b", first.text))
        or (len(blocks) > 1 and bool(blocks[1].level))
    )


def _opened(above: list[_Open], block: Block, *, actor_follows: bool, has_lines: bool) -> list[_Open]:
    """The headings that hold after this one, outermost first."""
    role = headings.role_of(block.text)
    kept = [each for each in above if each.block.level < block.level]
    if block.level == LEAD_IN:
        if headings.is_history(block.text) or not block.indent:
            kept = [
                each
                for each in kept
                if each.block.level != UNMARKED or each.role not in ("direction", "diagnosis", "note")
            ]
        kept += [each for each in above if each.block.level == LEAD_IN and each.block.indent < block.indent]
    elif block.level == UNMARKED:
        # Such headings show no rank, so a part runs on until the next part, or until the history plainly starts.
        part = next((each for each in reversed(above) if each.is_part and each not in kept), None)
        runs_on = part and (part.role == "line" or actor_follows or has_lines or not headings.is_history(block.text))
        if part and part.role == "briefing" and not role and not headings.may_brief(block.text):
            # Learners read the briefing, so what is in doubt stays out of it.
            return [*kept, _Open(block, "note" if actor_follows else "line", False)]
        if part and role not in _PARTS and (headings.may_brief(block.text) if part.role == "briefing" else runs_on):
            kept.append(part)
        elif role == "line" or headings.is_history(block.text):
            kept = [each for each in kept if each.is_part]
        elif not role and above and above[-1].role == "finding" and above[-1] not in kept:
            kept.append(above[-1])
    outer: Role = kept[-1].role if kept else "note" if actor_follows and not has_lines else "line"
    if role is None or (outer in ("briefing", "mark") and role not in (*_PARTS, "diagnosis")):
        return [*kept, _Open(block, outer, False)]
    return [*kept, _Open(block, role, role in _PARTS)]


def _section(above: list[_Open]) -> Section:
    if not above:
        return Section("line")
    named = [each.block for each in above if not each.is_part]
    # "Findings" above "Chest" adds nothing to the role.
    named = [
        block for block in named[:-1] if not headings.role_of(block.text) or headings.says_more(block.text)
    ] + named[-1:]
    lead_in = named.pop().text if named and named[-1].level == LEAD_IN else ""
    return Section(above[-1].role, ": ".join(block.text for block in named), lead_in)


def _ends_list(lead_in: Block, section: Section, block: Block) -> bool:
    if block.indent > lead_in.indent:
        return False
    if not section.blocks:
        return False
    first = section.blocks[0]
    return block.indent < first.indent or block.is_item != first.is_item or bool(block.label) > bool(first.label)
