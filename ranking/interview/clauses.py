"""Cuts a turn into clauses, with or without punctuation, and drops what only fills the air."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ranking.text import tidy, word_set, words_of
from ranking.wordforms import split_sentences

COMMA = ","
WH_WORDS = word_set("what when where whereabouts why who which how")
AUXILIARIES = word_set("do does did are is was were have has had can could would will may should am")

_PRONOUNS = "you|it|there|that|this|they|she|he|your|the|any|anything|anyone|anybody|her|his|those|these|i|we"
_HESITATION = re.compile(
    r"\b(?:u+[mh]+m*|erm?|a+h+|hm+|mm+|mhm|o+h+|just|actually|basically|i mean|i guess"
    r"|(?<!do )(?<!that )(?<!as )(?<!let )(?<!did )you know"
    r"|(?<!what )(?<!which )(?<!that )(?<!this )(?:kind|sort) of)\b(?: ,)?"
)
_STUTTER = re.compile(r"\b(\w+(?: \w+){0,2})(?:(?: ,)? \1\b)+")
_ASSENT = (
    "okay|ok|k|alright|all right|yeah|yep|yes|great|perfect|excellent|lovely|brilliant|cool|for sure|sure|i see|wow"
)
_OPENING = re.compile(
    rf"^(?:(?:{_ASSENT}|so|and|but|or|then|now|well|also|like|anyway|fine|please|,"
    r"|good(?! morning| afternoon| evening| to\b)|right(?= ,|$| okay| ok| so| and)|no(?= ,|$| okay| ok))(?: |$))+"
)
_CLOSING = re.compile(
    r"(?:(?:^| )(?:,|at all|(?:or )?(?:anything|something|things|stuff) like that|or anything|or something"
    r"|please|and|or|so|but|then|like|by any chance|(?<=, )(?:okay|ok|right|yeah)))+$"
)
_AUX = "|".join(sorted(AUXILIARIES))
_WH = "|".join(sorted(WH_WORDS))
_INVERSION = re.compile(rf"(?:{_AUX})(?: not)? (?:{_PRONOUNS})\b")
_PLAIN_INVERSION = re.compile(
    rf"(?:{_AUX})(?: not)? you\b|(?:does|did|is|was|has|are|were) (?:it|there|she|he|they)\b"
    r"|does (?:that|anything|the)\b"
)
_WH_QUESTION = re.compile(
    rf"(?:how|what) about\b|(?:{_WH})(?: exactly| else| about)? (?:{_AUX}|brings|makes|happened)\b"
    r"|how (?:long|often|much|many|bad|old|far|severe)\b"
    r"|what (?:kind|sort|type|colou?r)\b"
)
_REQUEST = re.compile(r"tell me\b|describe\b|talk me\b|walk me\b")
_ANY = re.compile(r"any(?:thing|one|body|where)?\b")
_AFTER_A_PAUSE = re.compile(rf"(?:^| )(?:,|{_ASSENT}|so|and|then)$")
_LAST_ASSENT = re.compile(rf"(?: (?:,|{_ASSENT}|so|and))+$")
_ASKS_IF_OKAY = re.compile(
    r"(?:is|are|was|has) (?:your|everything|that)\b|(?:are you|have you been)(?: \w+ing| okay| ok| al)"
)
_TAG = re.compile(rf"(?:{_AUX})(?: not)? (?:you|it|there|she|he|they)")
_EMBEDS = re.compile(r"(?:^| )(?:tell me|know|remember|ask|ask you|describe|about|of|see|for|idea|sure|me)$")
_SUBJECT_BEFORE = re.compile(r"(?:^| )(?:i|you|we|they|to|will|not|would|can|that|it|let us)$")
_LEADS_IN = re.compile(
    r"(?:when|if|while|since|after|before) (?:you|it|the|this|that|she|he|your)\b|in terms of|with (?:the|regard)"
    r"|apart from|other than|aside from|besides|on a scale|out of (?:ten|10)|(?:in|over|during) (?:the|your)\b"
)
SHORTEST_QUESTION = 3
"""A question of fewer words, with another straight after it, was a false start."""


@dataclass(frozen=True, slots=True)
class Clause:
    words: tuple[str, ...]
    """In lower case, with contractions opened. The only punctuation is `COMMA`."""
    marked: bool
    """Whether its sentence ends in a question mark, and it is the last clause there."""

    @property
    def text(self) -> str:
        return " ".join(word for word in self.words if word != COMMA)

    @property
    def form(self) -> str:
        """`wh`, `about` ("how about…"), `yes-no`, `any`, `request` or `statement`."""
        text = " ".join(self.words)
        if _LEADS_IN.match(text):
            starts = (" ".join(self.words[at:]) for at in range(1, len(self.words)))
            text = next((each for each in starts if _opens_question(each, paused=True)), "")
        if re.match(r"(?:how|what) about\b", text):
            return "about"
        if text.partition(" ")[0] in WH_WORDS:
            return "wh"
        if _REQUEST.match(text) or re.match(r"(?:can|could|would) you (?:please )?(?:tell|describe|confirm)", text):
            return "request"
        return "yes-no" if text.partition(" ")[0] in AUXILIARIES else "any" if _ANY.match(text) else "statement"


def split_clauses(text: str) -> list[Clause]:
    """Empty for a turn of fillers alone."""
    clauses: list[Clause] = []
    for sentence, mark in split_sentences(tidy(text)):
        spoken = f" {COMMA} ".join(" ".join(words_of(part)) for part in re.split(r",(?!\d)|[;:] ", sentence))
        fluent = _STUTTER.sub(r"\1", " ".join(_HESITATION.sub("", spoken).split()))
        parts = [trimmed for part in _cut(fluent.split()) if (trimmed := _trim(part))]
        if tagged := len(parts) > 1 and bool(_TAG.fullmatch(parts[-1])):
            parts.pop()
        clauses += [Clause(tuple(part.split()), (tagged or "?" in mark) and part is parts[-1]) for part in parts]
    return clauses


def as_one_text(clauses: Iterable[Clause]) -> str:
    """The listener and a patient's own ranker both encode this, and so share the work."""
    return " ".join(dict.fromkeys(each.text for each in clauses))


@lru_cache(maxsize=50_000)
def whole_and_last(text: str) -> tuple[str, str]:
    """A turn's clauses as one text, and the last of them that asks."""
    if not (clauses := split_clauses(text)):
        return text, text
    asking = [each for each in clauses if each.form != "statement"] or clauses
    return as_one_text(clauses), asking[-1].text


def _cut(words: list[str]) -> list[str]:
    parts, start = [], 0
    for at in range(1, len(words)):
        before = " ".join(words[start:at])
        if not _opens_question(" ".join(words[at : at + 4]), paused=bool(_AFTER_A_PAUSE.search(before))):
            continue
        so_far = _trim(before).split()
        if so_far and _goes_on(so_far, before, words[at]):
            continue
        if len(so_far) >= SHORTEST_QUESTION or not AUXILIARIES.intersection(so_far[:1]):
            parts.append(before if _ASKS_IF_OKAY.match(" ".join(so_far)) else _LAST_ASSENT.sub("", before))
        start = at
    return [*parts, " ".join(words[start:])]


def _opens_question(text: str, *, paused: bool) -> bool:
    if _WH_QUESTION.match(text) or _PLAIN_INVERSION.match(text):
        return True
    return paused and bool(_INVERSION.match(text) or _ANY.match(text) or _REQUEST.match(text))


def _goes_on(so_far: list[str], before: str, word: str) -> bool:
    """Whether a question's opening belongs to the words before it, as in "how long | have you had it"."""
    if _LEADS_IN.match(" ".join(so_far)) and not any(
        _opens_question(" ".join(so_far[at:]), paused=False) for at in range(1, len(so_far))
    ):
        return True
    if word in WH_WORDS:
        return bool(_EMBEDS.search(before)) or (word in ("which", "who") and not _AFTER_A_PAUSE.search(before))
    asking = max((at for at, each in enumerate(so_far) if each in WH_WORDS), default=None)
    if asking is not None and word in AUXILIARIES and not AUXILIARIES.intersection(so_far[asking:]):
        return "about" not in so_far[asking : asking + 2] and not _AFTER_A_PAUSE.search(before)
    return bool(_SUBJECT_BEFORE.search(before)) and not AUXILIARIES.intersection(so_far[:1]) and word in ("have", "had")


def _trim(part: str) -> str:
    return _CLOSING.sub("", _OPENING.sub("", part)).strip()
