"""Concepts as evidence, and as the meaning of members that no wording contains."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from scipy.sparse import csr_array

from ranking.concepts import ConceptIndex
from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import inverse_frequency, scaled_rows, unit_rows

FEATURES = (Feature("concepts", "concepts in common", 2.0),)


@dataclass(frozen=True, eq=False)
class ConceptProfiles:
    weights: Floats
    profiles: csr_array

    @classmethod
    def fit(cls, concepts: csr_array, members: csr_array) -> "ConceptProfiles":
        """`concepts` is (texts, concepts), and `members` (questions, texts)."""
        counts = members @ concepts
        weights = inverse_frequency(counts)
        return cls(weights, scaled_rows(counts, weights, power=2))

    def features(self, concepts: csr_array) -> list[Floats]:
        """The IDF-weighted cosine between each text's concepts and each question's."""
        return [(self.profiles @ unit_rows(concepts.toarray() * self.weights).T).T]


def choose_stand_ins(index: ConceptIndex, wordings: Iterable[tuple[str, tuple[int, ...]]]) -> dict[str, str]:
    """For each concept that the `wordings` use, the member that a new member can be read as.

    It is "" where the members lead to different questions, as aspirin and ibuprofen may: a third could mean either.
    """
    uses: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for text, questions in wordings if index.names else ():
        words = index.words(text)
        for tag in index.tag_words(words):
            for concept in tag.concepts:
                uses[concept][" ".join(words[tag.start : tag.end])].update(questions)
    stand_ins = {}
    for concept, members in sorted(uses.items()):
        usual = max(members, key=lambda member: members[member].total())
        alike = all(asked.keys() & members[usual].keys() for asked in members.values())
        stand_ins[concept] = usual if alike else ""
    return stand_ins


def read_new_members(text: str, index: ConceptIndex, stand_ins: Mapping[str, str], known: Container[str]) -> str:
    """The text with each concept member that is not made of `known` words replaced by its concept's stand-in.

    The narrowest concept decides: "brother" is a sibling before it is a man, and so is never read as "boyfriend".
    """
    words = index.words(text)
    for tag in sorted(index.tag_words(words), key=lambda tag: tag.start - tag.end):
        member = words[tag.start : tag.end]
        if all(word in known for word in member) or not any(map(stand_ins.get, tag.concepts)):
            continue
        sizes = {concept: index.size(concept) for concept in tag.concepts if concept in stand_ins}
        choices = {stand_ins[concept] for concept, size in sizes.items() if size == min(sizes.values())}
        if len(choices) == 1 and (stand_in := choices.pop()):
            text = re.sub(r"\b" + r"\W+".join(map(re.escape, member)) + r"\b", stand_in, text)
    return text
