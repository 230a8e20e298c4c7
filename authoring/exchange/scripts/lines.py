"""Makes lines of what stands in the actor's part of a script, and sets apart whatever is not to be said."""

import re
from collections.abc import Iterator
from dataclasses import replace

from authoring.exchange.scripts import headings
from authoring.exchange.scripts.inline import ASKED_MARK, QUOTES, unquoted, without_asked_mark, without_directions
from authoring.exchange.scripts.station import ONLY_IF_ASKED, Entry
from authoring.exchange.scripts.voice import Narration, from_second_person, is_plainly_speech, sentences_of

LONG_LINE_WORDS = 45
"""A labelled paragraph longer than this is a section, whose sentences answer different questions."""

_SAY = (
    r"(?:you (?:should |can |may |will )?)?(?:say|reply|answer|respond|state|explain|admit|reveal|mention|tell \w+|ask)"
)
_IF_ASKED_ABOUT = re.compile(
    r"(?:only )?(?:if|when) (?:you are |(?:directly|specifically) )?(?:asked|(?:the )?(?:candidate|student|doctor"
    r"|they) asks?)"
    r"(?: you)?(?: (?:directly|specifically))?(?: (?:about|for|regarding))?(?: your| any)?\s*",
    re.IGNORECASE,
)
_CUE = re.compile(r"([\"“][^\"”]+[\"”]|[^,:\"“]*?)(?:\s*[,:]\s*|\s[–—-]\s|\s(?=(?:you )?say\b))(.+)")
_TOLD_TO_SAY = re.compile(rf"{_SAY}(?: with| that)?[:,]?\s+", re.IGNORECASE)
_QUOTED_AT_END = re.compile(
    r"(.*?\b(?:say|says|saying|ask|with|reply|line is|words)[:,]?)\s*([\"“].+[\"”]\.?)", re.IGNORECASE
)
_QUOTED_FIRST = re.compile(r"([\"“][^\"“”]+[.?!][\"”])\s*[–—-]?\s*([^\"“”]+)")
_MARK = re.compile(
    r"(?:asks?|enquires?|inquires?|elicits?|explores?|screens?|establishes) (?:about|for|whether|if)\b", re.IGNORECASE
)
_DIAGNOSIS = re.compile(
    r"^(?:the|your|his|her) (?:\w+ ){0,2}diagnosis (?:here )?(?:is|will be)\b|^this is a case of\b|^unknown to you\b"
    r"|\b(?:but|though) you (?:do not|don['’]t) know (?:this|that|it)\b",
    re.IGNORECASE,
)
_UNAWARE = re.compile(
    r"you (?:do not know|don['’]t know|are not aware of|are unaware of) (?:this|that)\W*(?:yet\W*)?$", re.IGNORECASE
)
_DENIES = re.compile(r"(?:denies|deny|denied|nil|negative(?: for)?|-ve)\b[\s:]*(?:any )?", re.IGNORECASE)
_HAS_NEGATIVE = re.compile(
    r"\b(?:no|not|none|nil|never|nothing|normal|fine|without|den(?:y|ies|ied))\b|n['’]t", re.IGNORECASE
)


def read_line(heading: str, label: str, text: str, narration: Narration, before: str = "") -> Iterator[Entry]:
    """The entries that one item or paragraph holds. `before` is the text above it."""
    label, marked_label = without_asked_mark(label)
    text, marked_text = without_asked_mark(text) if label else (text, False)
    if cue := _IF_ASKED_ABOUT.match(label):
        label, marked_label = _label_from(label[cue.end() :]), True
    if role := _role_by_label(label, text, narration):
        yield replace(role, heading=heading)
        return
    rest, directions = without_directions(text)
    marked_rest = any(not without_asked_mark(each)[0] for each in directions)
    directions = [each for each in directions if without_asked_mark(each)[0]]
    if label or rest[:1] in QUOTES:
        rest, marked = without_asked_mark(rest)
        marked_rest |= marked
    if (found := _QUOTED_FIRST.fullmatch(rest)) and unquoted(rest) is None:
        is_more = narration.voice(found[2]) in ("speech", "second person")
        rest, directions = (rest, directions) if is_more else (found[1], [*directions, found[2]])
    if re.search(r"[^\W_]", rest) or unquoted(rest):
        for entry in _spoken(heading, label, rest, narration, before):
            yield _only_if_asked(entry) if (marked_label or marked_text or marked_rest) else entry
    elif not directions:
        yield Entry("note", text or ONLY_IF_ASKED, heading, label)
    yield from (Entry("direction", direction, heading, label) for direction in directions)


def _role_by_label(label: str, text: str, narration: Narration) -> Entry | None:
    if _MARK.match(f"{label} {text}".strip()) and not is_plainly_speech(text) and not label:
        return Entry("mark", text)
    role = headings.role_of(label) or ("finding" if headings.is_measurement(label) and re.match(r"\d", text) else None)
    if role in (None, "line") or (is_plainly_speech(text) and (role != "examiner" or "xaminer" not in label)):
        return None
    # "Appearance" may be that of a rash, and "Behaviour" a child's.
    if role == "direction" and not narration.addresses_actor and text and narration.voice(text) == "speech":
        return None
    return Entry(role, text, label=label) if role else None


def _spoken(heading: str, label: str, text: str, narration: Narration, before: str) -> Iterator[Entry]:
    if (quote := unquoted(text)) is not None:
        yield Entry("line", quote, heading, label, quote)
        return
    is_section = len(text.split()) > LONG_LINE_WORDS and headings.is_history(label)
    whole = narration.voice(text, f"{heading} {label} {before}")
    is_simple = whole == "speech" and not re.search(rf"[.?!] (?:Your?|Do not)\b|[\"“]|(?i:{ASKED_MARK})", text)
    if label and is_simple and not is_section and (is_plainly_speech(text) or not _DIAGNOSIS.search(text)):
        yield Entry("line", text, heading, label, text)
        return
    if is_section:
        heading, label = label, ""
    entries: list[Entry] = []
    for sentence in sentences_of(text):
        rest, marked = without_asked_mark(sentence)
        last = entries[-1] if entries and entries[-1].role == "line" else None
        if not rest and last and "information" not in sentence:
            entries[-1] = _only_if_asked(last)
            continue
        if not rest or _UNAWARE.match(rest):
            entries[-1:] = [Entry("diagnosis", last.text, heading, label)] if last and rest else entries[-1:]
            entries.append(Entry("direction", sentence, heading, label))
            continue
        entry = _sentence(heading, label, rest, narration, f"{heading} {label} {before}")
        if entries and entries[-1].flag == "third person" and entry.role == "line" and not is_plainly_speech(rest):
            entry = replace(entry, words="", flag="third person")
        if entries and label and (entry.role, entry.label) == (entries[-1].role, entries[-1].label) == ("line", label):
            entry = joined(entries.pop(), entry)
        entries.append(_only_if_asked(entry) if marked else entry)
        before = f"{before} {sentence}"[-300:]
    yield from entries


def _sentence(heading: str, label: str, text: str, narration: Narration, context: str) -> Entry:
    if (cue := _IF_ASKED_ABOUT.match(text)) and (found := _CUE.fullmatch(text[cue.end() :])):
        told = _TOLD_TO_SAY.match(found[2])
        reply = found[2][told.end() :] if told else found[2]
        entry = _sentence(
            heading, _label_from(found[1]) or label, reply, replace(narration, addresses_actor=True), context
        )
        return _only_if_asked(entry) if entry.role == "line" else Entry("direction", text, heading, label)
    if (quote := unquoted(text)) is not None:
        return Entry("line", quote, heading, label, quote)
    if (found := _QUOTED_AT_END.fullmatch(text)) and not is_plainly_speech(found[1]) and (quote := unquoted(found[2])):
        if re.search(r"\b(?:if|when)\b", found[1], re.IGNORECASE) and not label:
            return Entry("direction", text, heading, label)
        opens = re.search(r"\b(?:open|start|begin|first)", found[1], re.IGNORECASE)
        return Entry("line", text, heading, label or ("Opening line" if opens else ""), quote)
    if _DIAGNOSIS.search(text) and not is_plainly_speech(text):
        return Entry("diagnosis", text, heading, label)
    voice = narration.voice(text, context)
    if voice == "direction":
        return Entry("direction", text, heading, label)
    if voice == "second person":
        told = _TOLD_TO_SAY.match(text) if not text.startswith("You") else None
        return Entry("line", text, heading, label, from_second_person(text[told.end() if told else 0 :]), "converted")
    if voice == "third person":
        return Entry("line", text, heading, label, "", "third person")
    if denies := _DENIES.match(text):
        return Entry("line", text, heading, label, f"No {text[denies.end() :]}".strip(" .") + ".", "terse")
    if voice == "terse" and headings.lists_negatives(label or heading) and not _HAS_NEGATIVE.search(text):
        return Entry("line", text, heading, label, f"No {_lowered(text).rstrip('.')}.", "terse")
    return Entry("line", text, heading, label, text, "terse" if voice == "terse" else "")


def joined(first: Entry, second: Entry) -> Entry:
    """Two lines as one. If either is in the third person, neither is said."""

    def join(one: str, other: str) -> str:
        return f"{one}{' ' if one[-1:] in '.?!…,;' else ', '}{other}"

    flags = (first.flag, second.flag)
    if "third person" in flags:
        return replace(first, text=join(first.text, second.text), words="", flag="third person")
    flag = "converted" if "converted" in flags else "terse" if all(flags) else ""
    return replace(first, text=join(first.text, second.text), words=join(first.words, second.words), flag=flag)  # type: ignore[arg-type]


def _only_if_asked(entry: Entry) -> Entry:
    if entry.role != "line" or entry.label.endswith(ONLY_IF_ASKED):
        return entry
    return replace(entry, label=f"{entry.label} {ONLY_IF_ASKED}".strip())


def _label_from(cue: str) -> str:
    label = (unquoted(cue.strip()) or cue).strip(" ,:")
    return label[:1].upper() + label[1:]


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text
