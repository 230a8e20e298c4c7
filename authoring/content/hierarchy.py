"""A character's concepts as they are shown: a tree, and where each one is used."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from authoring.base.rows import among
from authoring.base.wording import join_list, key_of
from authoring.content.models import Character, Concept, Question, Variant
from ranking import corpus
from ranking.chatscript.editing import references_in
from ranking.concepts import ConceptIndex, concept_key, named_concepts, with_descendants

ROWS_SHOWN = 400
CHILDREN_SHOWN = 50
LEVELS_SHOWN = 6


def words_of(concept: Concept) -> str:
    return join_list(member for member in concept.members if not member.startswith("~"))


def value_of(concept: Concept) -> corpus.Concept:
    return corpus.Concept(concept.name, tuple(concept.members), tuple(concept.exclusions), concept.named)


@dataclass(frozen=True, slots=True)
class Branch:
    """One row of a tree, which a template draws without recursion."""

    concept: Concept
    parent: Concept | None
    words: str
    children: int
    parents: int
    opens: bool
    """Its children's rows come next, and then a None."""
    hidden: int
    """How many of its children are left for a page of their own."""


class Hierarchy:
    def __init__(self, character: Character) -> None:
        self.character = character
        self.by_name = {concept_key(row.name): row for row in character.concepts.all()}
        self.children: dict[Concept, list[Concept]] = {}
        self.parents: dict[Concept, list[Concept]] = defaultdict(list)
        for row in self.by_name.values():
            names = sorted(set(named_concepts(row.members)))
            self.children[row] = [self.by_name[name] for name in names if name in self.by_name]
            for child in self.children[row]:
                self.parents[child].append(row)

    def roots(self) -> list[Concept]:
        """Undoing a move can close a cycle. What then has no way in is listed too, so that it can be mended."""
        reached, waiting = set(), [row for row in self.by_name.values() if not self.parents[row]]
        while waiting:
            if (row := waiting.pop()) not in reached:
                reached.add(row)
                waiting += self.children[row]
        return [row for row in self.by_name.values() if not self.parents[row] or row not in reached]

    def search(self, text: str) -> list[Concept]:
        """Those with the text in their name come before those with it in a word."""
        wanted = key_of(text).lstrip("~").replace("_", " ")
        named = {row: None for name, row in self.by_name.items() if wanted in name.replace("_", " ")}
        holding = (row for row in self.by_name.values() if wanted in words_of(row).casefold().replace("_", " "))
        return list(named | dict.fromkeys(holding))

    def tree(self, tops: Iterable[Concept], under: Concept | None = None) -> list[Branch | None]:
        """Several parents could multiply the rows without end, so branches stop opening once there are enough."""
        rows: list[Branch | None] = []

        def draw(concept: Concept, parent: Concept | None, level: int) -> None:
            children = self.children[concept]
            shown = children[:CHILDREN_SHOWN] if len(rows) < ROWS_SHOWN and level < LEVELS_SHOWN else []
            counts = len(children), len(self.parents[concept])
            rows.append(Branch(concept, parent, words_of(concept), *counts, bool(shown), len(children) - len(shown)))
            for child in shown:
                draw(child, concept, level + 1)
            rows.extend([None] if shown else [])

        for top in tops:
            draw(top, under, 1)
        return rows

    def index(self, names: Iterable[str]) -> ConceptIndex:
        """An index of just these concepts and those below them."""
        concepts = with_descendants(map(value_of, self.by_name.values()), names)
        return ConceptIndex(concepts, dict(self.character.replacements.values_list("name", "value")))

    def undefined(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.by_name]

    def excluding(self, concept: Concept) -> list[Concept]:
        return [row for row in self.by_name.values() if concept_key(concept.name) in named_concepts(row.exclusions)]


def patterns_naming(character: Character, reference: str) -> list[Question]:
    """`reference` is `~concept` or `$fact`."""
    likely = character.questions.filter(pattern__contains=reference[0])
    return [question for question in likely if reference.lower() in references_in(question.pattern)]


def wordings_of(character: Character) -> Iterator[tuple[int, str]]:
    yield from character.questions.values_list("pk", "text")
    yield from Variant.objects.filter(question__character=character).values_list("question", "text")


def questions_touched(concept: Concept, index: ConceptIndex) -> Sequence[tuple[Question, list[str]]]:
    """The questions that have a member in one of their wordings, each with those members."""
    name, found = concept_key(concept.name), defaultdict[int, dict[str, None]](dict)
    for pk, text in wordings_of(concept.character):
        words = index.words(text)
        for tag in index.tag_words(words):
            if name in tag.concepts:
                found[pk][" ".join(words[tag.start : tag.end])] = None
    return [(question, list(found[question.pk])) for question in among(concept.character.questions.all(), "pk", found)]
