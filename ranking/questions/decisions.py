"""What to do about a turn's guesses, and what a learner means by the reply to "Do you mean A or B?"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ranking.exchange import Exchange, Guess
from ranking.questions.thresholds import Thresholds
from ranking.text import tidy, words_of

GUESSES = 5
WORTH_OFFERING = 0.2
"""A runner-up is offered if it is at least this likely, as a share of the best guess."""

_POLITE = r"\b(?:the|one|option|question|please|thanks|thank you|sorry|i meant|i mean|that is|that|number)\b"
_YES = r"(?:yes|yeah|yep|yup|y|sure|correct|right|exactly|ok|okay|i do|i did)"
_CHOICES = {
    rf"{_YES}(?: {_YES})*|(?:{_YES} )?(?:first|1st|1|former|a)": slice(0, 1),
    rf"(?:(?:{_YES}|no) )?(?:second|2nd|2|two|latter|last|other|b)": slice(1, 2),
    rf"(?:{_YES} )?both(?: of them)?": slice(0, 2),
    r"(?:no|nope|nah|n|not|not really|neither|none)(?: neither| not)?(?: of (?:them|those|these))?": slice(0, 0),
}


@dataclass(frozen=True, slots=True)
class Ranking:
    guesses: tuple[Guess, ...]
    closeness: float
    """How like the best guess's wordings the text is."""


def decide(text: str, guesses: tuple[Guess, ...], thresholds: Thresholds) -> Exchange:
    decision = thresholds.decide(guesses[0].confidence)
    named = guesses[: {"answer": 1, "clarify": 2, "fallback": 0}[decision]]
    likely = WORTH_OFFERING * guesses[0].confidence
    return Exchange(text, guesses, decision, tuple(guess.question for guess in named if guess.confidence >= likely))


def answer_both(text: str, whole: Ranking, halves: Sequence[Ranking], thresholds: Thresholds) -> Exchange | None:
    """The exchange for a text that clearly asks two questions, or None. `halves` holds its readings, in pairs."""
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        pair = first.guesses[0], second.guesses[0]
        clear = min(guess.confidence for guess in pair) >= thresholds.answer
        # "Is it sharp or dull" may be one question of its own. Then the whole fits better than its halves do.
        fits_better = min(first.closeness, second.closeness) > whole.closeness
        if clear and fits_better and pair[0].question != pair[1].question:
            return _answer_with(text, pair, whole.guesses)
    return None


def _answer_with(text: str, chosen: Sequence[Guess], others: Sequence[Guess]) -> Exchange:
    """Answer the `chosen` questions, in their order. The other guesses share what doubt is left."""
    questions = tuple(guess.question for guess in chosen)
    doubt = 1 - max(guess.confidence for guess in chosen)
    rest = [Guess(each.question, each.confidence * doubt) for each in others if each.question not in questions]
    guesses = sorted([*chosen, *rest], key=lambda guess: -guess.confidence)
    return Exchange(text, tuple(guesses[:GUESSES]), "answer", questions)


def settle_offer(text: str, offered: Sequence[str], guesses: Sequence[Guess]) -> Exchange | None:
    """The exchange for a text that only picks among the `offered` questions, or turns them down. Otherwise None."""
    if not offered:
        return None
    words = " ".join(words_of(tidy(text)))
    bare = " ".join(re.sub(_POLITE, " ", words).split()) or {"one": "1", "that one": "1"}.get(words, "")
    choice = next((places for wording, places in _CHOICES.items() if re.fullmatch(wording, bare)), None)
    if choice is None:
        return None
    if chosen := offered[choice]:
        return _answer_with(text, [Guess(question, 1.0) for question in chosen], guesses)
    return Exchange(text, tuple(Guess(guess.question, 0.0) for guess in guesses), "fallback", ())
