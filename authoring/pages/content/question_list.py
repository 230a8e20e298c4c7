from typing import Any

from django.db.models import Count, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.expressions import Combinable
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.errors import Refusal
from authoring.content.facts import Facts
from authoring.content.models import Character, Question, Variant
from authoring.content.names import QuestionIndex
from authoring.dialogues.models import AlsoAsked, Annotation
from authoring.editing import questions, topics
from authoring.editing.variants import overlapping_question_ids
from authoring.pages.content import merging
from authoring.pages.http import done, number, page_of, ticked, typed_and_was

FILTERS = {"unanswered": "With no answer", "few": "With under 3 examples", "shared": "Sharing a wording"}


def _count(rows: QuerySet[Any], column: str) -> Subquery:
    different = Func(column, template="COUNT(DISTINCT %(expressions)s)", output_field=IntegerField())
    return Subquery(rows.order_by().values(count=different))


def _variant_count() -> Subquery:
    return _count(Variant.objects.filter(question=OuterRef("pk")), "pk")


def _turn_count() -> Combinable:
    first = Annotation.objects.standing().filter(question=OuterRef("pk"))
    later = AlsoAsked.objects.filter(question=OuterRef("pk"), annotation__overruled=False)
    return _count(first, "turn") + _count(later, "annotation__turn")


def _filtered(character: Character, query: QueryDict) -> QuerySet[Question]:
    found = character.questions.matching(query.get("q", ""), Facts(character).classes_saying)
    if query.get("topic"):
        found = found.filter(topic=number(query.get("topic")))
    match query.get("show"):
        case "unanswered":
            return found.unanswered()
        case "few":
            examples = _variant_count() + _turn_count()
            return found.alias(examples=examples).filter(examples__lt=3)
        case "shared":
            return found.filter(pk__in=overlapping_question_ids(character))
    return found


@member_view(Role.AUTHOR)
def question_list(request: MemberRequest) -> HttpResponse:
    character = request.character
    page = page_of(request, _filtered(character, request.GET).values_list("pk", flat=True))
    rows = character.questions.filter(pk__in=list(page)).select_related("topic")
    counted = rows.with_answer().annotate(variant_count=_variant_count(), turn_count=_turn_count())
    facts = Facts(character)
    context = {
        "page": page,
        "questions": counted,
        "rows": [(row, facts.filled(row.answer), facts.missing(row.answer)) for row in counted],
        "topics": character.topics.all(),
        "filters": FILTERS,
        "total": character.questions.count(),
        "unanswered": character.questions.unanswered().count(),
    }
    return render(request, "content/questions.html", context)


@member_view(Role.AUTHOR, "POST")
def add(request: MemberRequest) -> HttpResponse:
    text, answer, topic = (request.POST.get(name, "") for name in ("question", "answer", "topic"))
    question, action = questions.add_question(request.character, text, answer=answer, topic=topic, by=request.user)
    return done(request, action, question.get_absolute_url() if "open" in request.POST else "")


@member_view(Role.AUTHOR, "POST")
def bulk(request: MemberRequest) -> HttpResponse:
    character, form = request.character, request.POST
    if "everything" in form:
        if not (chosen := list(_filtered(character, QueryDict(form["everything"])))):
            raise Refusal("No question fits that search any more. Reload the page.")
    else:
        chosen = ticked(request, "ticked", character.questions.all())
    match form.get("do"):
        case "topic":
            return done(request, questions.set_topic(character, chosen, form.get("topic", ""), by=request.user))
        case "merge":
            return merging.merge(request, chosen, QuestionIndex(character)[form["into"]] if form.get("into") else None)
        case "delete":
            return merging.delete(request, chosen)
    raise Refusal("Choose what to do with the ticked questions.")


@member_view(Role.ANNOTATOR)
def question_options(request: MemberRequest) -> HttpResponse:
    """Every question, for the boxes that pick one. A page fetches it when such a box is first used."""
    texts = request.character.questions.order_by("key").values_list("text", flat=True)
    return render(request, "content/question_options.html", {"texts": texts})


@member_view(Role.AUTHOR)
def topic_list(request: MemberRequest) -> HttpResponse:
    rows = request.character.topics.annotate(size=Count("questions")).order_by("key")
    return render(request, "content/topics.html", {"topics": rows})


@member_view(Role.AUTHOR, "POST")
def change_topic(request: MemberRequest, topic_id: int) -> HttpResponse:
    topic = get_object_or_404(request.character.topics, pk=topic_id)
    if "delete" in request.POST:
        return done(request, topics.delete_topic(topic, by=request.user))
    return done(request, topics.rename_topic(topic, *typed_and_was(request, "name"), by=request.user))
