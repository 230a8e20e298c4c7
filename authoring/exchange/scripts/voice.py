"""Whose words a text is in, and how "you have had it" becomes "I have had it"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from authoring.exchange.scripts.inline import unquoted

Voice = Literal["speech", "second person", "third person", "terse", "direction"]

OPENING_TEXTS = 5
"""Someone who speaks for the patient says so within this many lines."""

_RELATIVE = (
    r"(?:son|daughter|child|baby|boy|girl|toddler|little one|grand\w+|mother|father|mum|mom|dad|parent|wife|husband"
    r"|partner|brother|sister|aunt|uncle|friend|girlfriend|boyfriend|carer|caregiver|flatmate|roommate|colleague)s?"
)
_PROXY = re.compile(
    rf"\b(?:my|your|our) (?:[\w-]+ ){{0,3}}{_RELATIVE}\b|\b(?:you are|from|role|told by|playing):? (?:the |a "
    r"|\w+['’]s )?"
    rf"{_RELATIVE}\b|\b(?:child|baby|parent)['’]s\b|^(?:his|her) name",
    re.IGNORECASE,
)
_SOMEONE_ELSE = re.compile(rf"\b(?:{_RELATIVE}|family|fhx?|contacts?|gp|doctor|pets?|dog|cat)\b", re.IGNORECASE)
_FIRST = re.compile(
    r"(?<![/\w.])(?<!ype )(?<!rade )(?<!lass )(?<!tage )I(?![/\w.:)])|(?i:\b(?:my|me|myself|we|our)\b)|\bi['’]"
)
_SECOND = re.compile(r"\byou(?:rs?|rself)?\b", re.IGNORECASE)
_ADDRESSED = re.compile(r"(?:You|Your)\b(?! (?:know|see|can see|can feel|could say|might|tell)\b)")
_PATIENT = r"(?:(?:[Tt]he |[Tt]his )?[Pp]atient|Pt\.?|(?:The )?SP|(?:Mrs?|Ms|Miss)\.? [A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?)"
_REPORTED = re.compile(
    rf"^{_PATIENT}(?:['’]s| [a-z]|,)|^(?:[A-Z][\w'’-]+ ){{1,3}}is an? \d+[ -]years?[ -]old"
    r"|^(?:He|She) (?:denies|reports|presents|presented|complains|describes|states|endorses)\b"
    r"|^(?:An? |This )?\d+[ -]?(?:years?[ -]old|yo|y/o).* (?:presents|presenting|attends|comes|with)\b"
)
_HE_OR_SHE = re.compile(r"\b(?:he|she|his|her)\b", re.IGNORECASE)
_VERB = re.compile(
    r"['’](?:s|t|re|ve|ll|d)\b|\b(?:it|is|are|was|were|has|have|had|does|did|can|will|would|they|there|that|this"
    r"|nothing"
    r"|nobody|everything|makes?|helps?|hurts?|seems?|feels?|gets?|got|comes?|came|goes|went|brings?|gives?|keeps?|runs?"
    r"|sets?|sends?|looks?|yes|please|thanks?|hello|began)\b|^(?:the|some|both|all|no) .*\b\w+ed \w",
    re.IGNORECASE,
)
_DIRECTED = re.compile(
    r"(?:please )?(?:do not|don['’]t|never|only) (?:volunteer|reveal|offer|mention|disclose|give|tell|say|answer|speak"
    r"|interrupt|lead|prompt|share|use|make|ask|let|repeat)\b|(?:please )?(?:appear|act|pretend|portray|maintain|become"
    r"|remain|behave|answer|respond|wince|grimace|be|stay|wait for|try to|speak|avoid eye|make eye|sit|let the|allow"
    r"|(?:hold|rub|clutch|touch|keep|point to) your|look (?:\w+ )?(?:anxious|worried|tired|down|away|uncomfortable))\s"
    r"|you (?:should|must|are to|need to|may|will) (?:not |only )?(?:appear|act|look|seem|be|become|answer|volunteer"
    r"|reveal|sit|show|respond|remain|speak|mention|offer|wait|play)\b|you (?:appear|are playing|are sitting"
    r"|are lying)\b"
    r"|you (?:are|should be) (?:\w+ ){0,2}(?:dressed|wearing|groomed|cooperative|seated)\b|.*\beye contact\b"
    r"|your (?:challenge|task|job) (?:as|here|in this)\b|always |keep (?:your )?(?:answers|replies|responses)\b"
    r"|.*\b(?:the|a) (?:candidate|examiner|learner)\b|.*\bthe student\b|if the doctor\b|.*\byou (?:do not"
    r"|don['’]t) know th(?:is|at)\b",
    re.IGNORECASE,
)
_OBJECT_AFTER = (
    r"to|for|with|at|of|on|from|about|by|around|near|like|than|behind|over|without|thank|(?:wak|mak|giv|leav|caus|scar)"
    r"(?:e|es|ed|ing)|(?:keep|bother|help|stop|hurt|frighten|concern|affect|tell|let|get|put|send|bring|see|visit|hit"
    r"|take|drive|upset|trouble|prevent|ask|start|refer|examine|show|call|support|want|find|remind|prescribe|advise)"
    r"(?:s|d|ed|ing|ping|ped|ting|red)?|worr(?:y|ies|ied|ying)|woke|woken|made|gave|given|left|kept|told|sent|brought"
    r"|saw|took|drove|got|found|bit|stung"
)
_PREDICATE = r"(?:are|were|have|had|do|did|can|could|will|would|should|might|may|must|need|don['’]t|felt|went)\b"
_OBJECT_BEFORE = (
    r"(?:every|each|to|an?|the|up|down|out|off|in|on|at|for|with|from|about|some|this|that|when|if|because|most"
    r"|awake)\b"
)
_ABBREVIATIONS = {"mr", "mrs", "ms", "dr", "st", "e.g", "i.e", "approx", "vs", "a.m", "p.m", "pt", "hx", "prof"}


@dataclass(frozen=True, slots=True)
class Narration:
    """How a whole script is told, which settles what one line leaves open."""

    by_proxy: bool
    """A parent or carer speaks, so "he has a fever" is speech."""
    addresses_actor: bool
    """It mostly says "you", so "it hurts when you cough" is about the patient."""

    @classmethod
    def of(cls, headings: Sequence[str], texts: Sequence[str]) -> "Narration":
        bare = [unquoted(text) or text for text in texts]
        told = [text for text in bare if not text.endswith("?")]
        first, second = (sum(bool(voice.search(text)) for text in told) for voice in (_FIRST, _SECOND))
        return cls(any(map(_PROXY.search, [*headings, *bare[:OPENING_TEXTS]])), second > first)

    def voice(self, text: str, context: str = "") -> Voice:
        """`context` is the label, the heading and the words before, which may name a "he" who is not the patient."""
        if _FIRST.search(text) or (text.endswith("?") and not _ADDRESSED.match(text) and _VERB.search(text)):
            return "speech"
        if _DIRECTED.match(text):
            return "direction"
        if _ADDRESSED.match(text) or (self.addresses_actor and _SECOND.search(text)):
            return "second person"
        if _REPORTED.search(text):
            return "third person"
        if found := _HE_OR_SHE.search(text):
            is_other = _SOMEONE_ELSE.search(f"{context} {text[: found.start()]}") and not _REPORTED.search(context)
            is_possessed = re.match(rf"(?:his|her) {_RELATIVE}", text, re.IGNORECASE)
            return "speech" if self.by_proxy or (is_other and not is_possessed) else "third person"
        is_sentence = text[-1] in ".!?…" and not text[0].islower()
        return "speech" if is_sentence and _VERB.search(text) else "terse"


def is_plainly_speech(text: str) -> bool:
    """Sure enough to overrule a heading such as "Examination"."""
    quote = unquoted(text)
    if quote is not None and len(quote.split()) > 2 and quote[-1] in ".?!":
        return True
    return bool(_FIRST.search(text) or re.search(r"n['’]t\b|\b(?:[Ii]t|[Tt]here|[Hh]e|[Ss]he)['’]s\b", text))


def from_second_person(text: str) -> str:
    def pronoun(found: re.Match[str]) -> str:
        before, after = text[: found.start()], text[found.end() :]
        if ending := (found[1] or "").lower():
            word = {"r": "my", "rs": "mine", "rself": "myself", "re": "I'm"}.get(ending.lstrip("'’"), f"I{ending}")
        else:
            word = "me" if _is_object(before[-30:], after[:30]) else "I"
        return word[0].upper() + word[1:] if found[0][0] == "Y" else word

    text = re.sub(r"\byou(rself|rs|r|['’](?:re|ve|ll|d))?\b", pronoun, text, flags=re.IGNORECASE)
    return _as_sentence(_agreeing(text))


def _is_object(before: str, after: str) -> bool:
    if not re.search(r"\w $", before) or re.match(rf" {_PREDICATE}", after):
        return False
    return bool(
        re.search(rf"\b(?:{_OBJECT_AFTER}) $", before, re.IGNORECASE) or re.match(rf"$|[^ ]| {_OBJECT_BEFORE}", after)
    )


def from_third_person(text: str) -> str:
    """A first draft, for an author to check: English does not say whose "her" is."""
    from ranking.wordforms import word_forms

    def verb(found: re.Match[str]) -> str:
        irregular = {"is": "am", "has": "have", "was": "was", "does": "do", "denies": "have had no"}
        return f"{found[1]}{irregular.get(found[2]) or word_forms(found[2])[-1]}"

    text = re.sub(rf"^(?:{_PATIENT}['’]s)", "My", text)
    text = re.sub(r"^(?:[A-Z][\w'’-]+ ){1,3}(?=is an? \d+[ -]year)", "I ", text)
    text = re.sub(r"\b(?:he|she)['’]s(?= (?:been|had|got|never)\b)", "I've", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(?:he|she)['’]s\b", "I'm", text, flags=re.IGNORECASE)
    text = re.sub(rf"^{_PATIENT}(?= )|\b(?:[Hh]e|[Ss]he)\b", "I", text)
    text = re.sub(r"\bhim\b|\bher\b(?= (?:up|to|a|an|the|from|at|in|feel|awake)\b|[.,;]|$)", "me", text)
    text = re.sub(r"\b(?:him|her)self\b", "myself", text)
    text = re.sub(r"\b(?:his|her)\b", lambda found: "My" if found[0][0] == "H" else "my", text, flags=re.IGNORECASE)
    text = re.sub(r"\bI (?:reports|states|says) (?:that )?(?=I |my )", "", text)
    text = re.sub(r"\bI (?:reports|complains of|presents with|describes|endorses)\b", "I have", text)
    text = re.sub(r"\b(I (?:\w+ly |also |never |still |often |now )?)(?!always)([a-z]+s)\b", verb, text)
    text = re.sub(r"(^I [^.]*?\b(?:and|but) )(is|has|does|\w+(?:kes|ves|nks|rks))\b", verb, text)
    return _as_sentence(
        re.sub(
            r"\bI (has|does|is)n(['’])t", lambda n: {"has": "I haven't", "does": "I don't"}.get(n[1], "I'm not"), text
        )
    )


def _agreeing(text: str) -> str:
    forms = {"are": "am", "were": "was", "aren't": "am not", "weren't": "wasn't"}

    def agreed(found: re.Match[str]) -> str:
        return found[1] + forms[found[2].replace("’", "'")]

    be = r"(aren['’]t|weren['’]t|are|were)\b"
    text = re.sub(rf"((?<!and )\bI (?:\w+ly |also |still |never |now )?){be}", agreed, text)
    text = re.sub(rf"((?:, |\b(?!My )\w+ (?!my )\w+ \w+ )and I ){be}", agreed, text)
    # "You live alone and are retired": the second verb has the same subject.
    return re.sub(rf"(\bI\b(?:(?!\b(?:they|which|who|that)\b)[^.;])*?(?:\band|\bbut|,) ){be}", agreed, text)


def _as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


def sentences_of(text: str) -> list[str]:
    """A quotation is never split."""
    if not re.search(r"[.?!][\"”’)]?\s+\S", text):
        return [text]
    sentences: list[str] = []
    for sentence in _tokenizer().tokenize(text):
        last = sentences[-1] if sentences else ""
        if last.count("“") > last.count("”") or last.count('"') % 2:
            sentences[-1] += f" {sentence}"
        else:
            sentences.append(sentence)
    return sentences


@cache
def _tokenizer() -> Any:
    # nltk takes a second to load, which a script with no prose never spends.
    from nltk.tokenize.punkt import PunktLanguageVars, PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = _ABBREVIATIONS
    return PunktSentenceTokenizer(parameters, lang_vars=PunktLanguageVars())
