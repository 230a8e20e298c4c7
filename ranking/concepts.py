"""The concept hierarchy: what each concept holds, and which concepts a text's words belong to."""

import heapq
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, takewhile

from ranking.corpus import Concept
from ranking.wordforms import PhraseFinder, Replacer, phrase_key, split_words, word_forms

_LONGEST_PATH = 100
"""A longer cycle is named by its end."""


@dataclass(frozen=True, slots=True)
class Tag:
    """The words from `start` up to `end` belong to these concepts."""

    start: int
    end: int
    concepts: frozenset[str]


def concept_key(name: str) -> str:
    """Concept names ignore case and the tilde."""
    return name.strip().removeprefix("~").lower()


def named_concepts(members: Iterable[str]) -> list[str]:
    return [concept_key(member) for member in members if member.startswith("~")]


def _walk(concepts: Iterable[Concept]) -> tuple[list[str], list[tuple[str, ...]]]:
    """The names with each concept after those that it names, and the path of each cycle that prevents this."""
    children: dict[str, dict[str, None]] = {}
    for concept in concepts:
        named = named_concepts((*concept.members, *concept.exclusions))
        children.setdefault(concept_key(concept.name), {}).update(dict.fromkeys(named))
    done: dict[str, None] = {}
    cycles = []
    for root in children:
        path = {} if root in done else {root: iter(children[root])}
        while path:
            child = next(path[next(reversed(path))], None)
            if child is None:
                done[path.popitem()[0]] = None
            elif child in path:
                last = list(takewhile(child.__ne__, islice(reversed(path), _LONGEST_PATH)))[::-1]
                cycles.append((child, *(["…"] if len(last) == _LONGEST_PATH else []), *last, child))
            elif child in children and child not in done:
                path[child] = iter(children[child])
    return list(done), cycles


def find_cycle(concepts: Iterable[Concept]) -> tuple[str, ...]:
    """The path of a concept that holds or excludes itself, such as `("a", "b", "a")`. Empty if there is none."""
    return next(iter(_walk(concepts)[1]), ())


def with_descendants(concepts: Iterable[Concept], names: Iterable[str]) -> list[Concept]:
    """These concepts, and all that they name at any depth: as much as an index of them needs."""
    by_name = {concept_key(concept.name): concept for concept in concepts}
    found, waiting = [], list(map(concept_key, names))
    while waiting:
        if concept := by_name.pop(waiting.pop(), None):
            found.append(concept)
            waiting += named_concepts((*concept.members, *concept.exclusions))
    return found


def break_cycles(
    concepts: Sequence[Concept], keeping: Iterable[Concept] = ()
) -> tuple[tuple[Concept, ...], list[tuple[str, ...]]]:
    """The concepts without the last link of each cycle, and the cycles' paths.

    A link that `keeping` has is spared where the cycle has another: the path is turned to end on that one.
    """
    spared = {(concept_key(c.name), name) for c in keeping for name in named_concepts((*c.members, *c.exclusions))}
    unbroken, paths = tuple(concepts), []
    while cycles := [_turned(cycle, spared) for cycle in _walk(unbroken)[1]]:
        links = {cycle[-2:] for cycle in cycles}
        unbroken = tuple(_without_links(concept, links) for concept in unbroken)
        paths += cycles
    return unbroken, paths


def _turned(cycle: tuple[str, ...], spared: Container[tuple[str, ...]]) -> tuple[str, ...]:
    ends = (end for end in range(len(cycle) - 1, 0, -1) if cycle[end - 1 : end + 1] not in spared)
    end = len(cycle) - 1 if "…" in cycle else next(ends, len(cycle) - 1)
    return (*cycle[end:-1], *cycle[: end + 1])


def _without_links(concept: Concept, links: Container[tuple[str, ...]]) -> Concept:
    def kept(members: tuple[str, ...]) -> tuple[str, ...]:
        name = concept_key(concept.name)
        return tuple(m for m in members if not (m.startswith("~") and (name, concept_key(m)) in links))

    return replace(concept, members=kept(concept.members), exclusions=kept(concept.exclusions))


class ConceptIndex:
    """A character's concepts, ready for look-up. Names come back in lower case, without the tilde.

    A concept that is `named` is also found by its name.
    An exclusion holds for its own concept, and so for whatever reaches a parent only through it.
    A cycle loses its last link, and a concept that is named but not defined is empty.
    """

    def __init__(self, concepts: Iterable[Concept], replacements: Mapping[str, str] | None = None) -> None:
        concepts = tuple(concepts)
        self.replace = Replacer(replacements or {})
        self._order = {name: rank for rank, name in enumerate(_walk(concepts)[0])}
        self.names = tuple(sorted(self._order))
        # An entry is a phrase key, or `~name`.
        self._members: dict[str, set[str]] = {name: set() for name in self._order}
        self._exclusions: dict[str, set[str]] = {name: set() for name in self._order}
        self._holders: dict[str, list[str]] = {}
        for concept in concepts:
            name = concept_key(concept.name)
            self._members[name] |= self._entries(name, concept.members)
            self._exclusions[name] |= self._entries(name, concept.exclusions)
        for name, entries in self._members.items():
            for entry in entries:
                self._holders.setdefault(entry, []).append(name)
        for name in {concept_key(concept.name) for concept in concepts if concept.named}:
            if (key := phrase_key(name)) and key not in self._members[name]:
                self._holders.setdefault(key, []).append(name)
        self._phrases = PhraseFinder({*self._holders}.union(*self._exclusions.values()))
        self._holding = lru_cache(maxsize=50_000)(self._climb)
        self.size = cache(lambda name: len(self.expansion(name)))

    def _entries(self, name: str, members: Iterable[str]) -> set[str]:
        entries = set()
        for member in members:
            if not member.startswith("~"):
                entries.add(phrase_key(member))
            elif self._order.get(concept_key(member), len(self._order)) < self._order[name]:
                entries.add(f"~{concept_key(member)}")
        return entries - {""}

    def _climb(self, spellings: tuple[str, ...]) -> frozenset[str]:
        """The concepts that hold a word or phrase. Children are settled first, so that exclusions can see them."""
        reached = set(spellings)
        seen = {name for spelling in spellings for name in self._holders.get(spelling, ())}
        waiting = sorted((self._order[name], name) for name in seen)
        found = []
        while waiting:
            _, name = heapq.heappop(waiting)
            if self._exclusions[name].isdisjoint(reached):
                found.append(name)
                reached.add(f"~{name}")
                for parent in set(self._holders.get(f"~{name}", ())) - seen:
                    seen.add(parent)
                    heapq.heappush(waiting, (self._order[parent], parent))
        return frozenset(found)

    def parents(self, name: str) -> tuple[str, ...]:
        return tuple(sorted(self._holders.get(f"~{concept_key(name)}", ())))

    def expansion(self, name: str) -> frozenset[str]:
        """Every word and phrase that is listed in a concept, at any depth, less its exclusions."""
        name = concept_key(name)
        below: set[str] = set()
        waiting = [name]
        while waiting:
            for entry in self._members.get(waiting.pop(), set()) - below:
                below.add(entry)
                if entry.startswith("~"):
                    waiting.append(entry[1:])
        return frozenset(entry for entry in below if entry[0] != "~" and name in self._holding((entry,)))

    def tag_words(self, words: Sequence[str]) -> list[Tag]:
        """Tag words from `split_words`: single words first, then phrases."""
        if not self._holders:
            return []
        forms = [word_forms(word) for word in words]
        tags = [Tag(at, at + 1, found) for at, spellings in enumerate(forms) if (found := self._holding(spellings))]
        phrases: dict[tuple[int, int], tuple[str, ...]] = {}
        for start, end, key in self._phrases.find(forms):
            phrases[start, end] = (*phrases.get((start, end), ()), key)
        return tags + [Tag(*span, found) for span, keys in phrases.items() if (found := self._holding(keys))]

    def words(self, text: str) -> list[str]:
        """The words that a tag's positions count."""
        return split_words(self.replace(text))

    def tag(self, text: str) -> list[Tag]:
        return self.tag_words(self.words(text))

    def concepts_in(self, text: str) -> frozenset[str]:
        return frozenset().union(*(tag.concepts for tag in self.tag(text)))
