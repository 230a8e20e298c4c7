"""Freezes a character's rows into the `Corpus` that training reads."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import quoted
from authoring.content.hierarchy import value_of
from authoring.content.locking import read_consistently
from authoring.content.models import Character, PinnedCheck
from authoring.content.values import as_tuple, gather_questions, gather_responses
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import verdicts
from authoring.stations.values import with_station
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
    questions = dict(character.questions.values_list("pk", "uid"))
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
        questions=tuple(gather_questions(character, "uid")),
        dialogues=tuple(
            corpus.Dialogue(str(number), tuple(turn(*row) for row in turns))
            for number, turns in enumerate(dialogues, 1)
        ),
        responses=tuple(gather_responses(character, "uid")),
        concepts=tuple(map(value_of, character.concepts.all())),
        replacements=dict(character.replacements.values_list("name", "value")),
        facts=dict(character.facts.values_list("name", "value")),
        error_rate=character.error_rate,
    )
    checks = PinnedCheck.objects.filter(question__character=character).order_by("pk")
    return Snapshot(
        with_station(frozen, character),
        character.revision,
        [[row[0] for row in turns] for turns in dialogues],
        dict(grouped(checks.values_list("question__uid", "text"))),
    )
