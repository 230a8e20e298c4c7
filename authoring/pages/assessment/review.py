"""The turns on which a grade hangs."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.assessment.judging import give_verdict
from authoring.assessment.models import Appeal, Attempt
from authoring.assessment.regrading import regrade
from authoring.base.grouping import grouped
from authoring.content.names import QuestionIndex
from authoring.courses.access import StaffRequest, instructor_view, staff_view
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import each_verdict
from authoring.pages.assessment.scope import dialogues_of, done_and_regraded
from authoring.pages.http import number, page_of

GUESSES_OFFERED = 3


@instructor_view()
def review(request: StaffRequest) -> HttpResponse:
    regrade(request.character)
    attempts = Attempt.objects.filter(dialogue__in=dialogues_of(request)).order_by("pk")
    appeals = Appeal.objects.filter(turn__dialogue__in=dialogues_of(request), is_open=True)
    appealed = grouped(appeals.values_list("turn", "question"))
    doubtful = [pk for turns in attempts.values_list("to_review", flat=True) for pk in turns]
    page = page_of(request, sorted(doubtful, key=lambda pk: pk not in appealed), 25)
    questions, turns = (
        QuestionIndex(request.character),
        Turn.objects.select_related("dialogue__learner").in_bulk(list(page)),
    )
    standing = each_verdict(Annotation.objects.standing().filter(turn__in=list(turns)), "turn")
    annotated = grouped((turn_id, pk) for verdict, turn_id in standing for pk in verdict.question_ids)

    def choices(turn: Turn) -> list[dict[str, Any]]:
        """What the turn earns now is ticked, so that adding one question takes none away."""
        log = turn.log or {"decision": "", "guesses": []}
        answered = [questions.by_uid.get(uid) for uid in log["questions"]] if log["decision"] == "answer" else []
        earning = [questions.by_id[pk] for pk in annotated[turn.pk]] or answered
        guessed = {
            questions.by_uid.get(each["question"]): each["confidence"] for each in log["guesses"][:GUESSES_OFFERED]
        }
        claimed = [questions.by_id[pk] for pk in appealed.get(turn.pk, ())]
        return [
            {
                "question": each,
                "is_ticked": each in earning,
                "is_claimed": each in claimed,
                "confidence": guessed.get(each),
            }
            for each in dict.fromkeys(filter(None, [*earning, *claimed, *guessed]))
        ]

    earlier = Turn.objects.filter(dialogue__in={turn.dialogue_id for turn in turns.values()})
    texts = {row[:2]: row[2] for row in earlier.values_list("dialogue", "position", "text")}
    listed = [turns[pk] for pk in page if pk in turns]
    rows = [(turn, texts.get((turn.dialogue_id, turn.position - 1)), choices(turn)) for turn in listed]
    return render(request, "assessment/review.html", {"page": page, "rows": rows})


@instructor_view("POST")
def correct(request: StaffRequest, turn_id: int) -> HttpResponse:
    turn = get_object_or_404(Turn, dialogue__in=dialogues_of(request), pk=turn_id)
    asked = [pk for text in request.POST.getlist("question") if (pk := number(text))]
    if other := request.POST.get("other", "").strip():
        asked.append(QuestionIndex(request.character)[other].pk)
    return done_and_regraded(request, lambda: give_verdict(turn, asked, by=request.user))


@staff_view()
def question_options(request: StaffRequest) -> HttpResponse:
    texts = request.character.questions.order_by("key").values_list("text", flat=True)
    return render(request, "content/question_options.html", {"texts": texts})
