"""Concepts as evidence, and as the meaning of members that no wording contains."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from scipy.sparse import csr_array

from ranking.concepts import ConceptIndex
from ranking.features import Feature
from ranking.loglinear import Floats
from ranking.matrices import inverse_frequency, scaled_rows, unit_rows
from ranking.wordforms import split_words, word_forms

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


def choose_stand_ins(index: ConceptIndex, wordings: Iterable[str]) -> dict[str, str]:
    """For each concept that the `wordings` call by its name, that name as they write it.

    A new member can be read as that, since it is narrower. It is never read as another member, which it is not.
    """
    stand_ins: dict[str, str] = {}
    names = {name: [set(word_forms(word)) for word in split_words(name)] for name in index.names}
    for text in wordings if names else ():
        words = index.words(text)
        for tag in index.tag_words(words):
            found = words[tag.start : tag.end]
            for concept in sorted(tag.concepts - stand_ins.keys()):
                pairs = zip(found, names[concept], strict=False)
                if len(found) == len(names[concept]) and all(forms.intersection(word_forms(w)) for w, forms in pairs):
                    stand_ins[concept] = " ".join(found)
    return stand_ins


def read_new_members(text: str, index: ConceptIndex, stand_ins: Mapping[str, str], known: Container[str]) -> str:
    """The text with each concept member that is not made of `known` words replaced by its concept's stand-in.

    The narrowest concept decides: "brother" is a sibling before it is a man, and so is read as "sibling".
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
