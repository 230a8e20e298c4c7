"""Words from the character's own texts that a concept may be missing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from authoring.content.hierarchy import wordings_of
from authoring.content.models import Character, Concept
from authoring.dialogues.models import Turn
from authoring.dialogues.privacy import without_name
from ranking.concepts import ConceptIndex, concept_key
from ranking.wordforms import phrase_key, split_words, word_forms

if TYPE_CHECKING:
    from ranking.encoder import Encoder

SHOWN = 12
WORDS_WEIGHED = 2_500
MEMBERS_WEIGHED = 200
TURNS_READ = 5_000
CLOSE = 0.45
SAME_PLACE = 0.15
"""What a word gains by standing, in another wording of one question, just where a member stands."""

_SELF_NAMED = re.compile(
    r"(?i)\b(?:i['’]?m|i am|this is|it['’]?s|call me|name['’]?s|name is|dr\.?|doctor)\s+(\w+(?: \w+)?)"
)
_GRAMMAR_WORDS = """
    about and any anything are been but can could did does ever for from had has have her him his how into its like
    many much not now our out she some that the their them then there they this was were what when where which who
    why will with would you your
"""


def suggest_members(concept: Concept, index: ConceptIndex, encoder: "Encoder | None") -> list[str]:
    """Best first. With no encoder, only the words that stand where a member stands."""
    character, name = concept.character, concept_key(concept.name)
    wordings = [(pk, split_words(_SELF_NAMED.sub("", text))) for pk, text in wordings_of(character)]
    answers = map(split_words, character.responses.values_list("text", flat=True))
    counts = Counter(word for words in (*(words for _, words in wordings), *answers) for word in words)
    counts.update(_learners_words(character))
    barred = {*_GRAMMAR_WORDS.split(), *_learners_names(character)}
    excluded = map(phrase_key, concept.exclusions)
    barred.update(excluded, *(index.expansion(item) for item in concept.exclusions if item.startswith("~")))
    members = {word for word in counts if any(name in tag.concepts for tag in index.tag_words([word]))}
    common = (word for word, _ in counts.most_common() if len(word) > 2 and word.isalpha() and word not in members)
    words = [word for word in common if barred.isdisjoint(word_forms(word))][:WORDS_WEIGHED]
    alike = _in_members_places(wordings, members)
    seeds = sorted(index.expansion(name), key=lambda member: (-counts[member], member))[:MEMBERS_WEIGHED]
    closeness = _closeness(words, seeds or [name.replace("_", " ")], encoder) if encoder and words else {}
    scores = {word: closeness.get(word, CLOSE - SAME_PLACE / 2) + SAME_PLACE * (word in alike) for word in words}
    best: dict[str, str] = {}
    for word in sorted((word for word in words if scores[word] >= CLOSE), key=lambda word: -scores[word]):
        lemma = word_forms(word)[-1]
        best.setdefault(lemma, lemma if lemma in scores else word)
    return list(best.values())[:SHOWN]


def _closeness(words: Sequence[str], seeds: Sequence[str], encoder: "Encoder") -> dict[str, float]:
    """Each word's mean cosine with its three nearest members, since one member may have another sense too."""
    cosines = encoder.encode(words) @ encoder.encode(seeds).T
    cosines.sort(axis=1)
    return dict(zip(words, cosines[:, -3:].mean(axis=1).tolist(), strict=True))


def _in_members_places(wordings: Iterable[tuple[int, list[str]]], members: set[str]) -> set[str]:
    places = defaultdict(set)
    for pk, words in wordings:
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            places[pk, before, after].add(word)
    return {word for words in places.values() if words & members for word in words}


def _learners_words(character: Character) -> Iterator[str]:
    turns = Turn.objects.of(character).filter(kept_out=False).order_by("-pk").values_list("text", flat=True)
    texts = set(turns[:TURNS_READ])
    # Whatever follows "I'm" may be a name that nobody signed in with.
    names = {word for text in texts for found in _SELF_NAMED.findall(text) for word in split_words(found)}
    for text in sorted(texts):
        yield from (word for word in split_words(without_name(text, "")) if word not in names)


def _learners_names(character: Character) -> Iterator[str]:
    for learner in set(character.dialogues.exclude(learner=None).values_list("learner__name", flat=True)):
        yield from split_words(learner)
