"""What a character knows about words before it learns anything: spellings, replacements, concepts and patterns."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ranking.bank import bank_of
from ranking.chatscript.patternset import PatternSet
from ranking.concepts import ConceptIndex
from ranking.corpus import Concept, Corpus
from ranking.features.concepts import choose_stand_ins, read_new_members
from ranking.questions.examples import Examples
from ranking.spelling import Speller, english_counts
from ranking.text import tidy, trim, words_of

TIMES_TO_BE_A_WORD = 3


@dataclass(frozen=True)
class Rules:
    concepts: tuple[Concept, ...]
    replacements: Mapping[str, str]
    facts: Mapping[str, str]
    patterns: tuple[str, ...]

    @classmethod
    def of(cls, corpus: Corpus) -> "Rules":
        patterns = tuple(question.pattern for question in corpus.questions)
        return cls(corpus.concepts, corpus.replacements, corpus.facts, patterns)

    @cached_property
    def named(self) -> ConceptIndex:
        return ConceptIndex(self.concepts, self.replacements)

    @cached_property
    def matcher(self) -> PatternSet:
        return PatternSet(self.patterns, self.named, self.facts)

    @cached_property
    def all_concepts(self) -> ConceptIndex:
        """With the sets that patterns spell out, such as `[hurt ache sore]`."""
        return ConceptIndex((*self.concepts, *self.matcher.anonymous_concepts()))

    @cached_property
    def concept_columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.all_concepts.names)}


@dataclass(frozen=True, eq=False)
class Lexicon:
    rules: Rules
    speller: Speller
    stand_ins: Mapping[str, str]

    @classmethod
    def fit(cls, corpus: Corpus, examples: Examples) -> "Lexicon":
        rules = Rules.of(corpus)
        written = [row.turn.text for row in examples.rows if row.dialogue is None]
        written += [member for concept in corpus.concepts for member in concept.members if member[:1] != "~"]
        written += [concept.name for concept in corpus.concepts if concept.named]
        written += [*rules.patterns, *corpus.replacements, *corpus.replacements.values(), *corpus.facts.values()]
        typed = _count_words(row.turn.text for row in examples.rows if row.position is not None)
        counts = _count_words(written)
        if corpus.bank:
            counts.update(bank_of(corpus).words)
        english = english_counts() if typed else {}
        counts.update({word: n for word, n in typed.items() if n >= TIMES_TO_BE_A_WORD or word in english})
        wordings = (tidy(row.turn.text) for row in examples.rows if row.questions)
        return cls(rules, Speller(counts), choose_stand_ins(rules.named, wordings))

    def spell(self, text: str) -> str:
        return self.speller.correct(tidy(text))

    def rewrite(self, spelled: str) -> str:
        return trim(tidy(self.rules.named.replace(spelled)))

    def read_new_members(self, text: str, known: Container[str]) -> str:
        if not self.stand_ins or all(word in known for word in words_of(text)):
            return text
        return read_new_members(text, self.rules.named, self.stand_ins, known)


def _count_words(texts: Iterable[str]) -> Counter[str]:
    counts = Counter[str]()
    for token, times in Counter(" ".join(texts).split()).items():
        for word in words_of(token):
            counts[word] += times
    return counts
