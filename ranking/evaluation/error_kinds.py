"""Sorts failures into kinds that each suggest a fix. The rules are heuristics, tried in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ranking.corpus import Corpus
from ranking.questions import HeldOut

FEW_EXAMPLES = 4
SURE = 0.8

_POINTING = frozenset({"it", "that", "this", "them", "they", "those", "these", "else", "there", "he", "she", "other"})


@dataclass(frozen=True, slots=True)
class ErrorKind:
    id: str
    name: str
    fix: str


KINDS = {
    kind.id: kind
    for kind in (
        ErrorKind("twins", "Near-duplicate questions", "Merge the two, or make their variants differ more clearly."),
        ErrorKind("label", "Likely wrong label", "The model is sure of another question. Check the label."),
        ErrorKind("few", "Too few variants", "Add a few variants to the right question."),
        ErrorKind("context", "Needs context", "Annotate more whole dialogues, and give the questions topics."),
        ErrorKind("word", "Unknown word", "Add the word to a concept, or to a variant."),
        ErrorKind("overlap", "Misleading word overlap", "Add variants of the right question that use these words."),
        ErrorKind("world", "Needs knowledge of the world", "Add a variant that puts it this way."),
        ErrorKind("scope", "Out of scope, but answered", "Mark more such turns out of scope, or give them a question."),
    )
}


def words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]+", text.casefold()))


def leans_on_context(text: str) -> bool:
    """Whether a text is so short, or so pointing, that it may mean different things in different places."""
    words = words_in(text)
    return len(words) <= 2 or (len(words) <= 7 and not _POINTING.isdisjoint(words))


def is_failure(each: HeldOut) -> bool:
    return not each.right if each.questions else each.decision == "answer"


class ErrorSorter:
    def __init__(self, corpus: Corpus, held_out: Sequence[HeldOut], twins: Collection[frozenset[str]]) -> None:
        self._twins = twins
        self._wordings: dict[str, Counter[frozenset[str]]] = defaultdict(Counter)
        self._askers: dict[frozenset[str], set[str]] = defaultdict(set)
        self._uses = Counter(word for concept in corpus.concepts for m in concept.members for word in words_in(m))
        names = [(question.key, question.text) for question in corpus.questions]
        for question, text in [*names, *((each.questions[0], each.text) for each in held_out if each.questions)]:
            words = words_in(text)
            self._wordings[question][words] += 1
            self._askers[words].add(question)
            self._uses.update(words)

    def sort(self, failure: HeldOut) -> tuple[str, str]:
        """The id of the failure's kind and, for an unknown word, that word."""
        if not failure.questions:
            return "scope", ""
        truth, guess, words = failure.questions[0], failure.guesses[0], words_in(failure.text)
        other_wordings = self._wordings[truth] - Counter([words])
        if frozenset((truth, guess.question)) in self._twins:
            return "twins", ""
        if leans_on_context(failure.text) and words in other_wordings and len(self._askers[words]) > 1:
            return "context", ""
        # An author puts a variant where they mean it, so only a clash of wordings casts doubt on that.
        if guess.confidence >= SURE and (failure.dialogue is not None or guess.question in self._askers[words]):
            return "label", ""
        if other_wordings.total() < FEW_EXAMPLES:
            return "few", ""
        if unknown := [word for word in words if self._uses[word] <= 1 and len(word) > 3]:
            return "word", max(sorted(unknown), key=len)
        if leans_on_context(failure.text):
            return "context", ""
        nearest_right = max(_overlap(words, other) for other in other_wordings)
        return ("overlap" if _overlap(words, words_in(failure.variant)) >= nearest_right else "world"), ""


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)
