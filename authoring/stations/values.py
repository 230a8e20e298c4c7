"""What a character's script and bank add to its corpus."""

from dataclasses import replace

from django.db.models import Q

from authoring.content.models import Character
from authoring.stations.models import KEPT_KINDS, BankAddition, BankUse
from ranking.bank import BANKS, Bank, load_bank
from ranking.corpus import BankEntry, Corpus

UNSPOKEN_FLAGS = ("terse", "third person")


def bank_name(character: Character) -> str:
    return BankUse.objects.filter(character=character).values_list("name", flat=True).first() or ""


def bank_extension(character: Character) -> tuple[BankEntry, ...]:
    return tuple(dict.fromkeys(row.entry for row in BankAddition.objects.reaching(character)))


def bank_for(character: Character | None) -> Bank:
    """The bank that it has, or would get with a script."""
    return load_bank(bank_name(character) or BANKS[0], bank_extension(character)) if character else load_bank()


def with_station(corpus: Corpus, character: Character) -> Corpus:
    """The questions get their lines' labels and order."""
    if not (bank := bank_name(character)):
        return corpus
    lines = list(character.passages.filter(kind="line").values_list("question__uid", "label"))
    places = {uid: (place, label) for place, (uid, label) in reversed(list(enumerate(lines)))}
    last = len(lines), ""
    questions = sorted(corpus.questions, key=lambda question: places.get(question.id, last)[0])
    unsaid = character.passages.filter(Q(kind__in=(*KEPT_KINDS, "briefing")) | Q(flag__in=UNSPOKEN_FLAGS))
    return replace(
        corpus,
        questions=tuple(replace(question, label=places.get(question.id, last)[1]) for question in questions),
        bank=bank,
        bank_extension=bank_extension(character),
        withheld=tuple(f"{passage.label}: {passage}" if passage.label else str(passage) for passage in unsaid),
    )
