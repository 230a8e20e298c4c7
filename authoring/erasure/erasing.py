"""Erases a learner: the one thing that cannot be undone."""

from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from authoring.annotation.cards import suggested_question
from authoring.assessment.models import Appeal, Remarks, Tick
from authoring.base.grouping import grouped
from authoring.base.wording import key_of
from authoring.content.locking import locked, refuse_while_saving
from authoring.content.models import Character, PinnedCheck, Variant
from authoring.courses.models import Enrolment
from authoring.dialogues.models import AlsoAsked, Annotation, Dialogue, Learner, Turn
from authoring.erasure.purging import digest, leave_nothing_on_disk
from authoring.erasure.traces import (
    ALSO_ASKED,
    ANNOTATIONS,
    DIALOGUES,
    LEARNERS,
    TURNS,
    Traces,
    earliest,
    wording,
    written_texts,
)
from authoring.reports.models import Failure
from authoring.training.jobs import end_job, request_job
from authoring.training.models import Job
from authoring.training.publishing import models_in_use


def namesakes(dialogue: Dialogue) -> list[Dialogue]:
    """The dialogues of other learners who gave the same name. Only a person can tell whether they are one."""
    if dialogue.learner is None:
        return []
    others = (
        dialogue.character.dialogues.filter(attempt__assignment=None)
        .exclude(learner=None)
        .exclude(learner=dialogue.learner)
    )
    named = others.select_related("learner").annotate(size=Count("turns")).order_by("pk")
    return [each for each in named if key_of(each.learner_name) == key_of(dialogue.learner_name)]


def erase_learners(character: Character, chosen: Sequence[Dialogue], *, by: User) -> None:
    """Remove these dialogues' learners: their dialogues, the variants made from those, and every trace of either."""
    with locked(character):
        refuse_while_saving(character)
        learners = {each.learner_id for each in chosen if each.learner_id}
        dialogues = list(character.dialogues.filter(Q(learner__in=learners) | Q(pk__in=[each.pk for each in chosen])))
        turns = list(Turn.objects.filter(dialogue__in=dialogues).select_related("dialogue__learner"))
        traces = Traces()
        traces.ids[LEARNERS] = learners
        traces.ids[DIALOGUES] = {dialogue.pk for dialogue in dialogues}
        traces.ids[TURNS] = {turn.pk for turn in turns}
        traces.ids[ANNOTATIONS] = set(Annotation.objects.filter(turn__in=turns).values_list("pk", flat=True))
        further = AlsoAsked.objects.filter(annotation__turn__in=turns)
        traces.ids[ALSO_ASKED] = set(further.values_list("pk", flat=True))
        for table in (Tick, Remarks):
            traces.ids[table._meta.label_lower] = set(
                table.objects.filter(dialogue__in=dialogues).values_list("pk", flat=True)
            )
        traces.ids[Appeal._meta.label_lower] = set(Appeal.objects.filter(turn__in=turns).values_list("pk", flat=True))
        typed = [(text, turn.created) for turn in turns for text in (turn.text, suggested_question(turn))]
        said = earliest([*traces.find_deleted_rows(character, turns), *typed])
        family = _with_copies(character)
        written = earliest(text for each in family for text in written_texts(each))
        # A wording that an author wrote first, or that someone else typed too, is not this learner's to take away.
        theirs = {text for text, when in said.items() if when <= written.get(text, when)}
        traces.wordings = theirs - _said_by_others(character, dialogues)
        first_said = min(said.values(), default=timezone.now())
        older = {text for text, when in written.items() if when < first_said}
        Dialogue.objects.filter(pk__in=traces.ids[DIALOGUES]).delete()
        Learner.objects.filter(pk__in=learners, dialogues=None, enrolment=None).delete()
        character.jobs.filter(kind=Job.Kind.IMPORT).update(state=Job.State.CANCELLED, result=None, message="")
        for each in family:
            traces.find_edited_wordings(each, older)
            _delete_wordings(each, traces)
            if traces.scrub_history(each) or (each == character and traces.ids[ANNOTATIONS]):
                _purge_models(each, min(dialogue.started for dialogue in dialogues), traces, by)
    transaction.on_commit(leave_nothing_on_disk)


def erase_enrolled(enrolment: Enrolment, *, by: User) -> None:
    """From the course, and from every character that they talked to in it."""
    for character, dialogues in grouped((each.character, each) for each in enrolment.learner.dialogues.all()).items():
        erase_learners(character, dialogues, by=by)
    enrolment.learner.delete()
    leave_nothing_on_disk()


def _said_by_others(character: Character, dialogues: Sequence[Dialogue]) -> set[str]:
    others = Turn.objects.of(character).exclude(dialogue__in=dialogues).values_list("text", flat=True)
    return {*map(wording, [*others, *character.questions.values_list("text", flat=True)]), ""}


def _delete_wordings(character: Character, traces: Traces) -> None:
    # A copy holds an edited variant under a new id, so there only its text gives it away.
    wordings = traces.wordings | traces.edited
    for table in (Variant, PinnedCheck):
        rows, theirs = table.objects.filter(question__character=character), traces.ids[table._meta.label_lower]
        theirs |= {pk for pk, text in rows.values_list("pk", "text") if wording(text) in wordings}
        rows.filter(pk__in=theirs).delete()
    for addition in character.bank_additions.all():
        if len(kept := [text for text in addition.wordings if wording(text) not in wordings]) < len(addition.wordings):
            character.bank_additions.filter(pk=addition.pk).update(wordings=kept)
            traces.ids[addition._meta.label_lower].add(addition.pk)


def _with_copies(character: Character) -> list[Character]:
    return [character, *(descendant for copy in character.copies.all() for descendant in _with_copies(copy))]


def _purge_models(character: Character, since: datetime, traces: Traces, by: User) -> None:
    """Models that may hold the learner's words go. One that learners use answers on, while a job rebuilds it."""
    for job in character.jobs.light().active().filter(parent=None).exclude(kind=Job.Kind.PURGE):
        end_job(job.pk, Job.State.CANCELLED)
    Character.objects.filter(pk=character.pk).update(revision=F("revision") + 1)
    holding = character.models.filter(created__gte=since)
    holding.exclude(pk__in=models_in_use(character)).delete()
    character.jobs.filter(state=Job.State.DONE).update(message="")
    Failure.objects.filter(report__model__in=holding).delete()
    erased = set(map(digest, traces.wordings | traces.edited))
    for model in holding if erased else ():
        holding.filter(pk=model.pk).update(
            holds_erased_text=True, erased=sorted({*model.erased, *erased}), broken_checks=[]
        )
        request_job(character, Job.Kind.PURGE, by=by)
