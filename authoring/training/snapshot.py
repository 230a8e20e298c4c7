"""Freezes a character's rows into the `Corpus` that training reads."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from authoring.content.models import Character
from authoring.content.wording import quoted
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import verdicts
from authoring.exchange.gather import as_tuple, gather_content
from authoring.history.recorder import read_consistently
from authoring.site.errors import Refusal
from authoring.site.grouping import grouped
from ranking import corpus


@dataclass(frozen=True, slots=True)
class Snapshot:
    corpus: corpus.Corpus
    revision: int
    turn_ids: list[list[int]]
    """The row of each turn of each of the corpus's dialogues."""
    pinned_checks: dict[str, list[str]]


def take_snapshot(character: Character) -> Snapshot:
    snapshot = read_consistently(character, lambda: _read(character))
    if not snapshot.corpus.questions:
        raise Refusal(f"{quoted(character.name)} has no questions yet. Add or import some first.")
    return snapshot


def _read(character: Character) -> Snapshot:
    content = gather_content(character)
    questions = dict(character.questions.values_list("pk", "text"))
    responses = dict(character.responses.values_list("pk", "name"))
    settled = verdicts(Annotation.objects.of(character))

    def turn(pk: int, text: str, kept_out: bool, focus: list[str] | None, known: list[str] | None) -> corpus.Turn:
        # Only a person's verdict trains: the model's own guesses never do.
        if kept_out or (verdict := settled.get(pk)) is None:
            return corpus.Turn(text)
        asked = tuple(questions[question_id] for question_id in verdict.question_ids)
        response = responses[verdict.response_id] if verdict.response_id else ""
        return corpus.Turn(text, asked, not asked, response, as_tuple(focus), as_tuple(known))

    annotated = character.dialogues.filter(Exists(Annotation.objects.filter(turn__dialogue=OuterRef("pk"))))
    rows = Turn.objects.filter(dialogue__in=annotated).values_list(
        "dialogue", "pk", "text", "kept_out", "focus", "known"
    )
    dialogues = list(grouped((row[0], row[1:]) for row in rows).values())
    frozen = corpus.Corpus(
        questions=tuple(content.questions),
        dialogues=tuple(
            corpus.Dialogue(str(number), tuple(turn(*row) for row in turns))
            for number, turns in enumerate(dialogues, 1)
        ),
        responses=tuple(content.responses),
        concepts=tuple(content.concepts),
        replacements=content.replacements,
        facts=content.facts,
        error_rate=character.error_rate,
    )
    return Snapshot(
        frozen, character.revision, [[row[0] for row in turns] for turns in dialogues], content.pinned_checks
    )
