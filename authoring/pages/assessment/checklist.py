from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.assessment import checklists
from authoring.assessment.grading import items_of
from authoring.base.grouping import grouped
from authoring.content.names import QuestionIndex
from authoring.courses.access import StaffRequest, instructor_view
from authoring.pages.assessment.scope import done_and_regraded
from authoring.pages.http import number, typed_and_was


@instructor_view()
def checklist(request: StaffRequest) -> HttpResponse:
    items = list(items_of(request.character, request.assignment))
    context = {
        "sections": dict(grouped((item.section, (item, checklists.fields_of(item))) for item in items)),
        "size": len(items),
        "total": f"{sum(item.weight for item in items):g}",
        "topics": request.character.topics.all(),
    }
    return render(request, "assessment/checklist.html", context)


@instructor_view("POST")
def add_items(request: StaffRequest) -> HttpResponse:
    character, form = request.character, request.POST
    if "topic" in form:
        topic = form["topic"]
        questions = list(
            character.questions.all() if topic == "all" else character.questions.filter(topic=number(topic))
        )
    else:
        questions = [QuestionIndex(character)[form.get("question", "")]]
    section, to = form.get("section", ""), request.assignment
    return done_and_regraded(
        request, lambda: checklists.add_items(character, questions, section, to=to, by=request.user)
    )


@instructor_view("POST")
def change_item(request: StaffRequest, item_id: int) -> HttpResponse:
    item = get_object_or_404(items_of(request.character, request.assignment), pk=item_id)
    if "remove" in request.POST:
        return done_and_regraded(request, lambda: checklists.remove_item(item, by=request.user))
    texts = typed_and_was(request, *checklists.FIELDS)
    return done_and_regraded(request, lambda: checklists.edit_item(item, *texts, by=request.user))
