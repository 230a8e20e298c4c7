"""A script between its preview and its import, and an author's corrections to it."""

import secrets
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic import TypeAdapter

from authoring.base.errors import Refusal
from authoring.base.wording import checked_prose, checked_question, one_line
from authoring.exchange.scripts.station import Entry, Role, Station
from authoring.stations.models import Passage

DRAFTS_KEPT = 3
_SLOT = "script-drafts"


@dataclass(frozen=True, slots=True)
class Draft:
    character_id: int
    source: str
    station: Station


_JSON = TypeAdapter(Draft)


def keep_draft(session: MutableMapping[str, Any], draft: Draft) -> int:
    """Returns its number. Only the latest few are kept, each for a tab of its own."""
    number = secrets.randbelow(10**9)
    session[_SLOT] = [*session.get(_SLOT, []), [number, _JSON.dump_python(draft, exclude_defaults=True)]][-DRAFTS_KEPT:]
    return number


def find_draft(session: Mapping[str, Any], character_id: int, number: int) -> Draft | None:
    drafts = (_JSON.validate_python(saved) for each, saved in session.get(_SLOT, []) if each == number)
    return next((draft for draft in drafts if draft.character_id == character_id), None)


def drop_draft(session: MutableMapping[str, Any], number: int) -> None:
    session[_SLOT] = [each for each in session.get(_SLOT, []) if each[0] != number]


def corrected(entry: Entry, edits: Mapping[str, str]) -> Entry | None:
    """`edits` has those of `role`, `question` and `words` that were changed. None if it is to be left out."""
    role = edits.get("role", entry.role)
    if not role:
        return None
    if role not in Passage.Kind.values:
        raise Refusal("Choose what each passage is from its list.")
    if "words" in edits:
        words = one_line(checked_prose(edits["words"], "line"))
        if role == "line":
            entry = replace(entry, words=words, flag="" if words else "third person")
        elif words:
            entry = replace(entry, text=words)
        else:
            return None
    if "question" in edits:
        entry = replace(entry, question=edits["question"].strip() and checked_question(edits["question"]))
    if role == entry.role:
        return entry
    words = (entry.words or entry.text) if role == "line" else ""
    return replace(entry, role=cast(Role, role), words=words, flag="", question=edits.get("question", ""))
