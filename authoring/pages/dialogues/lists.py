"""Annotation in bulk: dialogues, confident turns, proposed questions and disagreements."""

from statistics import mode

from django.db.models import Count, Exists, Max, Min, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.annotation import annotating
from authoring.annotation.agreement import agreement
from authoring.annotation.cards import shown_text, suggested_question
from authoring.annotation.inbox import doubt, open_predictions, refresh_predictions
from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import Verdict, verdict_of
from authoring.pages.http import done, number, page_of


@member_view(Role.ANNOTATOR)
def dialogues(request: MemberRequest) -> HttpResponse:
    turns = Turn.objects.filter(dialogue=OuterRef("pk"))
    shown = turns.waiting() if "waiting" in request.GET else turns
    page = page_of(request, request.character.dialogues.select_related("learner").filter(Exists(shown)).order_by("-pk"))
    listed = Turn.objects.filter(dialogue__in=[dialogue.pk for dialogue in page]).order_by()
    sizes, waiting = (dict(rows.values_list("dialogue").annotate(Count("pk"))) for rows in (listed, listed.waiting()))
    openings = {
        turn.dialogue_id: turn for turn in listed.filter(position=0).select_related("dialogue__learner").defer("log")
    }
    rows = [(each, openings.get(each.pk), sizes[each.pk], waiting.get(each.pk, 0)) for each in page]
    return render(request, "dialogues/dialogues.html", {"page": page, "rows": rows})


def _ticked_turns(request: MemberRequest) -> dict[int, int | None]:
    """Each box's value is a question's id, a colon, and turns' ids: what was on the screen is what is saved."""
    boxes = (value.partition(":") for value in request.POST.getlist("ticked"))
    ticked = {pk: number(question) for question, _, turns in boxes for text in turns.split() if (pk := number(text))}
    if not ticked:
        raise Refusal("Tick at least one turn first.")
    return ticked


@member_view(Role.ANNOTATOR, "GET", "POST")
def confident_turns(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        ticked = _ticked_turns(request)
        action = annotating.annotate(
            character, {pk: Verdict((asked or 0,)) for pk, asked in ticked.items()}, by=request.user
        )
        doubt(character, {pk for text in request.POST.get("shown", "").split() if (pk := number(text))} - ticked.keys())
        return done(request, action)
    job = refresh_predictions(character)
    # A turn that asks two questions is left to the inbox.
    confident = open_predictions(character).filter(answered__0__isnull=False, answered__1__isnull=True, doubted=False)
    groups = (
        confident.values("group").annotate(surest=Max("confidence"), first=Min("turn")).order_by("-surest", "group")
    )
    page = page_of(request, groups, 100)
    members = grouped(confident.filter(group__in=[row["group"] for row in page]).values_list("group", "turn"))
    questions = QuestionIndex(character)
    samples = confident.filter(turn__in=[row["first"] for row in page]).select_related("turn__dialogue__learner")
    by_question = grouped(
        (question, (sample, members[sample.group]))
        for sample in samples
        if (question := questions.by_uid.get(sample.answered[0]))
    )
    return render(request, "dialogues/confident.html", {"page": page, "job": job, "questions": dict(by_question)})


@member_view(Role.ANNOTATOR, "GET", "POST")
def proposals(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        turn_ids = list(_ticked_turns(request))
        if "out_of_scope" in request.POST:
            return done(request, annotating.annotate(character, dict.fromkeys(turn_ids, Verdict(())), by=request.user))
        text = request.POST.get("question", "")
        return done(request, annotating.annotate_with_new_question(character, turn_ids, text, by=request.user))
    job = refresh_predictions(character)
    unsure = open_predictions(character).exclude(cluster=None)
    page = page_of(request, unsure.values("cluster").annotate(size=Count("pk")).order_by("-size", "cluster"), 10)
    listed = unsure.filter(cluster__in=[row["cluster"] for row in page]).select_related("turn__dialogue__learner")
    members = grouped((row.cluster, row) for row in listed.defer("turn__log").order_by("-priority"))
    questions = QuestionIndex(character)
    clusters = [
        {
            "id": row["cluster"],
            "size": row["size"],
            "suggestion": min((suggested_question(each.turn) for each in members[row["cluster"]]), key=len),
            "nearest": questions.by_uid.get(mode(each.guesses[0]["question"] for each in members[row["cluster"]]), ""),
            "texts": list(
                grouped(
                    (shown_text(each.turn, names=request.membership.is_author), each.turn_id)
                    for each in members[row["cluster"]]
                ).items()
            )[:25],
        }
        for row in page
    ]
    return render(request, "dialogues/proposals.html", {"page": page, "job": job, "clusters": clusters})


@member_view(Role.ANNOTATOR)
def disagreements(request: MemberRequest) -> HttpResponse:
    found = agreement(request.character)
    return render(
        request, "dialogues/disagreements.html", {"agreement": found, "page": page_of(request, found.disputes)}
    )


@member_view(Role.AUTHOR, "POST")
def settle(request: MemberRequest, annotation_id: int) -> HttpResponse:
    winner = get_object_or_404(Annotation.objects.of(request.character), pk=annotation_id)
    decided = {winner.turn_id: verdict_of(winner)}
    return done(request, annotating.annotate(request.character, decided, by=request.user, settle=True))


@member_view(Role.AUTHOR, "POST")
def delete(request: MemberRequest, dialogue_id: int) -> HttpResponse:
    action = annotating.delete_dialogue(get_object_or_404(request.character.dialogues, pk=dialogue_id), by=request.user)
    return done(request, action, reverse("dialogues", args=[request.character.pk]))
