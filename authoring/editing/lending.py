"""The wordings that one patient has been taught, and that an author may pass on to the bank."""

import hashlib
from dataclasses import dataclass

from authoring.base.wording import WORDING_LIMIT, bare, key_of
from authoring.content.models import Character, Variant
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.privacy import names_learner
from authoring.dialogues.verdicts import verdicts
from authoring.stations.values import bank_for
from ranking.bank import Bank

MOST_OFFERED = 100


@dataclass(frozen=True, slots=True)
class Lendable:
    text: str
    name: str
    """The subject or aspect that it asks about."""
    from_learner: bool

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.name}\n{self.text}".encode()).hexdigest()[:16]


def wordings_to_lend(character: Character) -> list[Lendable]:
    """Variants and annotated turns that the bank lacks. None that may name a learner is offered."""
    bank = bank_for(character)
    about = {pk: name for pk, text in character.questions.values_list("pk", "text") if (name := _asked(bank, text))}
    variants = Variant.objects.filter(question__character=character).order_by("-pk").values_list("text", "question")
    found = [Lendable(text, about[pk], False) for text, pk in variants if pk in about and not names_learner(text, "")]
    settled = verdicts(Annotation.objects.of(character))
    turns = Turn.objects.of(character).filter(kept_out=False, annotations__isnull=False).distinct().order_by("-pk")
    for turn in turns.select_related("dialogue__learner").defer("log")[: 10 * MOST_OFFERED]:
        asked = verdict.question_ids if (verdict := settled.get(turn.pk)) else ()
        is_plain = len(turn.text) <= WORDING_LIMIT and not names_learner(turn.text, turn.dialogue.learner_name)
        if len(asked) == 1 and asked[0] in about and is_plain:
            found.append(Lendable(turn.text, about[asked[0]], True))
    entries = (*bank.subjects.values(), *bank.aspects.values())
    known = {bare(key_of(text.replace("{it}", "it"))) for entry in entries for text in entry.wordings}
    new = {bare(key_of(each.text)): each for each in reversed(found)}
    return [each for key, each in reversed(new.items()) if key not in known][:MOST_OFFERED]


def _asked(bank: Bank, question: str) -> str:
    """The one aspect, or else the one subject, that a question asks about."""
    frame = bank.frame(question)
    names = frame.aspects or frame.subjects
    return names[0] if len(names) == 1 and not frame.people else ""
