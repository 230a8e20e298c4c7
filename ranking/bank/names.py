"""Finds a bank's names among the words of a text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ranking.text import words_of

SKIPPED = frozenset({"a", "an", "the", "your", "my", "her", "his", "their", "any", "some", "really"})
"""Words that may stand inside a name: "lost any weight" is "lost weight"."""
SHORTEST_BASE = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """The words from `start` up to `end` name this entry."""

    start: int
    end: int
    name: str

    def holds(self, other: "Mention") -> bool:
        """Whether the other lies inside this one, and is shorter."""
        return self.start <= other.start and other.end <= self.end and self.end - self.start > other.end - other.start


@lru_cache(maxsize=50_000)
def base_form(word: str) -> str:
    """The word without its inflection. A stemmer cuts too deep: it makes one word of "medical" and "medication"."""
    if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > SHORTEST_BASE:
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and not word.endswith("eed") and len(word) - len(ending) >= SHORTEST_BASE:
            word = word.removesuffix(ending)
            word = word[:-1] if word[-1] == word[-2] and word[-1] not in "lsz" and len(word) > SHORTEST_BASE else word
            break
    if len(word) > SHORTEST_BASE + 1:
        word = word.removesuffix("e")
    return word[:-1] + "i" if word.endswith("y") and len(word) > SHORTEST_BASE else word


@lru_cache(maxsize=50_000)
def forms_of(word: str) -> tuple[str, ...]:
    """What a word of a text may match. A short word keeps its "e", or "bite" would be "bit": "aching" gets it back."""
    base = base_form(word)
    lost_e = word in (f"{base}ing", f"{base}ed", f"{base}es")
    return tuple(dict.fromkeys((_key(word), base, *([f"{base}e"] if lost_e else []))))


def _key(word: str) -> str:
    return word if word.endswith(("ing", "ings", "ed")) else base_form(word)


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)


class NameFinder:
    """A word matches in any inflection, unless the name has it with "-ing" or "-ed": "hear" is not "hearing"."""

    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        """Each phrase comes with the entry that it names."""
        self._root = _Node()
        for phrase, name in phrases:
            node = self._root
            for place, word in enumerate(words_of(phrase)):
                if not place or word not in SKIPPED:
                    node = node.following.setdefault(_key(word), _Node())
            if node is not self._root and name not in node.names:
                node.names.append(name)

    def find(self, words: Sequence[str]) -> list[Mention]:
        """In order, without those that lie inside a longer one."""
        found = [each for start in range(len(words)) for each in self._from(self._root, words, start, start)]
        return [each for each in dict.fromkeys(found) if not any(other.holds(each) for other in found)]

    def _from(self, node: _Node, words: Sequence[str], start: int, at: int) -> Iterator[Mention]:
        if at == len(words):
            return
        for form in forms_of(words[at]):
            if following := node.following.get(form):
                yield from (Mention(start, at + 1, name) for name in following.names)
                yield from self._from(following, words, start, at + 1)
        if at > start and words[at] in SKIPPED:
            yield from self._from(node, words, start, at + 1)
