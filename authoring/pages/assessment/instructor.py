from collections import Counter
from statistics import median

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.annotation.annotating import annotate
from authoring.assessment import checklists
from authoring.assessment.grade_sheet import grade_rows
from authoring.assessment.grading import checklist_of, grade_dialogue, grade_dialogues, interviews
from authoring.assessment.models import ChecklistItem
from authoring.base.downloads import download
from authoring.base.grouping import grouped
from authoring.content.models import Question
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import Annotation, Turn
from authoring.dialogues.verdicts import Verdict
from authoring.erasure.erasing import erase_learners, namesakes
from authoring.exchange.tables import write_csv, write_workbook
from authoring.pages.http import done, number, page_of, public_link, typed_and_was
from authoring.training.status import character_status


@member_view(Role.AUTHOR)
def class_page(request: MemberRequest) -> HttpResponse:
    character = request.character
    grades = grade_dialogues(character, interviews(character).order_by("-pk"))
    finished = [grade for grade in grades if grade.dialogue.finished]
    checklist = checklist_of(character)
    missed = Counter(item for grade in finished for item in checklist if item.question_id not in grade.asked)
    token = character.share_token
    context = {
        "page": page_of(request, grades),
        "finished": len(finished),
        "median": median(grade.score or 0 for grade in finished) if finished and checklist else None,
        "missed": missed.most_common(10),
        "doubtful": sum(len(grade.doubtful_turn_ids) for grade in grades),
        "has_checklist": bool(checklist),
        "is_published": character.models.filter(is_published=True).exists(),
        "address": token and public_link(request, reverse("welcome", args=[token])),
    }
    return render(request, "assessment/class.html", context)


@member_view(Role.AUTHOR, "POST")
def sharing(request: MemberRequest) -> HttpResponse:
    change = checklists.revoke_link if "revoke" in request.POST else checklists.share
    return done(request, change(request.character, by=request.user))


@member_view(Role.AUTHOR)
def export_grades(request: MemberRequest) -> HttpResponse:
    rows, name = grade_rows(request.character), f"{request.character} grades"
    if request.GET.get("format") == "csv":
        return download(write_csv(rows), f"{name}.csv")
    return download(write_workbook({"Grades": rows}), f"{name}.xlsx")


@member_view(Role.AUTHOR)
def learner_result(request: MemberRequest, dialogue_id: int) -> HttpResponse:
    dialogue = get_object_or_404(request.character.dialogues, pk=dialogue_id)
    context = {
        "dialogue": dialogue,
        "grade": grade_dialogue(dialogue),
        "turns": dialogue.turns.all(),
        "namesakes": namesakes(dialogue),
    }
    return render(request, "assessment/result.html", context)


@member_view(Role.OWNER, "POST")
def erase(request: MemberRequest, dialogue_id: int) -> HttpResponse:
    dialogue = get_object_or_404(request.character.dialogues, pk=dialogue_id)
    also = [each for each in namesakes(dialogue) if str(each.pk) in request.POST.getlist("namesakes")]
    erase_learners(request.character, [dialogue, *also], by=request.user)
    waits = character_status(request.character).is_erasing
    outcome = (
        "The interview is erased. The published model is being rebuilt without it."
        if waits
        else "The learner has been erased."
    )
    return done(request, outcome, reverse("class", args=[request.character.pk]))


@member_view(Role.AUTHOR)
def review(request: MemberRequest) -> HttpResponse:
    character = request.character
    page = page_of(
        request,
        [pk for grade in grade_dialogues(character, interviews(character)) for pk in grade.doubtful_turn_ids],
        25,
    )
    questions = QuestionIndex(character)
    turns = Turn.objects.filter(pk__in=list(page)).select_related("dialogue__learner")
    disputed = grouped(Annotation.objects.standing().filter(turn__in=turns).values_list("turn", "question"))

    def choices(turn: Turn) -> dict[Question, float | None]:
        """What annotators said, if they disagree, and then the model's best guesses."""
        guesses = turn.log["guesses"][:3] if turn.log else []
        guessed = {found: each["confidence"] for each in guesses if (found := questions.by_uid.get(each["question"]))}
        return {questions.by_id[pk]: None for pk in disputed[turn.pk] if pk} | guessed

    rows = [(turn, choices(turn).items()) for turn in turns]
    return render(request, "assessment/review.html", {"page": page, "rows": rows})


@member_view(Role.AUTHOR, "POST")
def correct(request: MemberRequest, turn_id: int) -> HttpResponse:
    question_id = number(request.POST.get("question"))
    verdict = Verdict((question_id,) if question_id else ())
    return done(request, annotate(request.character, {turn_id: verdict}, by=request.user, settle=True))


@member_view(Role.AUTHOR)
def checklist(request: MemberRequest) -> HttpResponse:
    items = checklist_of(request.character)
    context = {
        "sections": dict(grouped((item.section, item) for item in items)),
        "size": len(items),
        "topics": request.character.topics.all(),
    }
    return render(request, "assessment/checklist.html", context)


@member_view(Role.AUTHOR, "POST")
def add_items(request: MemberRequest) -> HttpResponse:
    character, form = request.character, request.POST
    if "topic" in form:
        questions = list(character.questions.filter(topic=number(form["topic"])))
    else:
        questions = [QuestionIndex(character)[form.get("question", "")]]
    action = checklists.add_items(character, questions, form.get("section", ""), by=request.user)
    return done(request, action or "That is already on the checklist.")


@member_view(Role.AUTHOR, "POST")
def change_item(request: MemberRequest, item_id: int) -> HttpResponse:
    item = get_object_or_404(ChecklistItem, question__character=request.character, pk=item_id)
    if "remove" in request.POST:
        return done(request, checklists.remove_item(item, by=request.user))
    return done(request, checklists.edit_item(item, *typed_and_was(request, "section", "weight"), by=request.user))
