"""Many patterns, with the concepts and facts that they name, matched against texts."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache

from ranking.chatscript.matcher import Sentence, match_sentence
from ranking.chatscript.patterns import (
    FactTest,
    Group,
    Mark,
    Node,
    Not,
    PatternError,
    Term,
    parse_pattern,
    word_choices,
)
from ranking.chatscript.required import RequiredWords
from ranking.concepts import ConceptIndex
from ranking.corpus import Concept, Corpus
from ranking.wordforms import PhraseFinder, phrase_key, split_sentences, split_words, word_forms

MAX_SENTENCE_WORDS = 250
BUILT_IN_CONCEPTS = frozenset({"number"})

_ALWAYS, _NEVER = Group("{", ()), Mark("unsupported")
_OPENS_A_QUESTION = frozenset(
    {"who", "what", "when", "where", "why", "how", "which", "be", "do", "have", "can", "will", "shall", "may", "any"}
)


@dataclass(frozen=True, slots=True)
class Match:
    pattern: int
    """The pattern's place in the set."""
    words: int
    """How many of the text's words it named, wildcards aside."""
    sentence: int
    """Which of the text's sentences it matched, from 0. The last, if it matched several."""


class PatternSet:
    """A blank pattern matches nothing. Nor does one that cannot be parsed: `errors` has its place and cause."""

    def __init__(
        self, patterns: Sequence[str], concepts: ConceptIndex | None = None, facts: Mapping[str, str] | None = None
    ) -> None:
        self.concepts = concepts or ConceptIndex(())
        self.errors: dict[int, PatternError] = {}
        self._facts = {name.lower(): value.strip() for name, value in (facts or {}).items()}
        self._keys: set[str] = set()
        self._patterns: dict[int, Group] = {}
        for number, source in enumerate(patterns):
            try:
                if source.strip() and (items := parse_pattern(source).items):
                    self._patterns[number] = Group("(", tuple(map(self._bind, items)))
            except PatternError as error:
                self.errors[number] = error
        self._required = RequiredWords(self._patterns)
        self._phrases = PhraseFinder(self._keys)
        self._partial = [(key, re.compile(translate(key))) for key in self._keys if "*" in key]
        self._word_keys = lru_cache(maxsize=50_000)(self._find_word_keys)
        self._concept_keys = lru_cache(maxsize=50_000)(self._find_concept_keys)

    @classmethod
    def from_corpus(cls, corpus: Corpus) -> "PatternSet":
        """A match's `pattern` is then its question's place in `corpus.questions`."""
        concepts = ConceptIndex(corpus.concepts, corpus.replacements)
        return cls([question.pattern for question in corpus.questions], concepts, corpus.facts)

    def __len__(self) -> int:
        return len(self._patterns)

    def anonymous_concepts(self) -> tuple[Concept, ...]:
        return word_choices(self._patterns.values())

    def match(self, text: str, *, in_topic: Container[int] = ()) -> list[Match]:
        """The matches in the patterns' order. A bare `~` holds for the patterns whose places are `in_topic`."""
        found = {}
        for place, sentence in enumerate(self._sentences(text) if self._patterns else ()):
            for number in self._required.candidates(sentence.starts):
                sentence.in_topic = number in in_topic
                if step := match_sentence(self._patterns[number], sentence):
                    found[number] = Match(number, step.words, place)
        return [found[number] for number in sorted(found)]

    def match_all(self, texts: Iterable[str]) -> list[list[Match]]:
        return [self.match(text) for text in texts]

    def _bind(self, node: Node) -> Node:
        """Put the facts' values in, and note which terms are worth marking in a sentence."""
        if isinstance(node, FactTest):
            node = self._fact_test(node)
        if isinstance(node, Term):
            self._keys.add(node.key)
        elif isinstance(node, Group):
            return Group(node.kind, tuple(map(self._bind, node.items)))
        elif isinstance(node, Not):
            return Not(self._bind(node.item), node.next_only)
        return node

    def _fact_test(self, test: FactTest) -> Node:
        value = self._facts.get(test.name, "")
        if test.operator == "?":
            key = value.lower() if value.startswith("~") else phrase_key(value)
            return Term(key) if key else _NEVER
        if not test.operator:
            return _ALWAYS if value else _NEVER
        equal = phrase_key(value or "null") == phrase_key(test.value)
        return _ALWAYS if equal == (test.operator == "=") else _NEVER

    def _find_word_keys(self, word: str) -> frozenset[str]:
        forms = word_forms(word)
        keys = {*forms, f"'{word}"}
        keys.update(key for key, shape in self._partial if any(map(shape.match, forms)))
        if forms[-1][0].isdigit():
            keys.add("~number")
        return frozenset(keys & self._keys)

    def _find_concept_keys(self, concepts: frozenset[str]) -> tuple[str, ...]:
        return tuple(self._keys.intersection(f"~{name}" for name in concepts))

    def _sentences(self, text: str) -> Iterator[Sentence]:
        for sentence, ending in split_sentences(self.concepts.replace(text)):
            words = split_words(sentence)
            for start in range(0, len(words), MAX_SENTENCE_WORDS):
                yield self._mark(words[start : start + MAX_SENTENCE_WORDS], "?" in ending)

    def _mark(self, words: list[str], question_mark: bool) -> Sentence:
        starts: dict[str, int] = {}
        ends: dict[tuple[str, int], int] = {}
        for at, word in enumerate(words):
            for key in self._word_keys(word):
                starts[key] = starts.get(key, 0) | 1 << at
        forms = [word_forms(word) for word in words]
        spans = list(self._phrases.find(forms))
        for tag in self.concepts.tag_words(words):
            spans += [(tag.start, tag.end, key) for key in self._concept_keys(tag.concepts)]
        for start, end, key in spans:
            starts[key] = starts.get(key, 0) | 1 << start
            if end > ends.get((key, start), start + 1):
                ends[key, start] = end
        return Sentence(len(words), question_mark or forms[0][-1] in _OPENS_A_QUESTION, starts, ends)
