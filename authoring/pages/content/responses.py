from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

import ranking.responses
from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.wording import key_of
from authoring.content.facts import Facts
from authoring.content.models import VOICES, Condition, ResponseClass
from authoring.content.names import QuestionIndex
from authoring.content.replies import may_say_nothing, never_said
from authoring.editing import response_classes, responses
from authoring.pages.http import done, page_of, typed_and_was
from ranking.corpus import CLARIFY_CLASS
from ranking.responses.vocabulary import name_key

FILTERS = {
    "several": "With several responses",
    "conditions": "With conditions",
    "shared": "Shared by questions",
    "missing": "Missing a fact",
    "unused": "That no question leads to",
}


def _class(request: MemberRequest, class_id: int) -> ResponseClass:
    return get_object_or_404(request.character.response_classes, pk=class_id)


def _voice(request: MemberRequest, name: str) -> ResponseClass:
    found = request.character.response_classes.filter(key=name).first()
    return found or ResponseClass(character=request.character, name=name, key=name)


def _filtered(request: MemberRequest, facts: Facts) -> QuerySet[ResponseClass]:
    character, query = request.character, request.GET
    found = character.response_classes.all()
    for word in key_of(query.get("q", "")).split()[:10]:
        saying = facts.classes_saying(word)
        asked = character.questions.filter(key__contains=word).values("response_class")
        found = found.filter(Q(key__contains=word) | Q(pk__in=saying) | Q(pk__in=asked))
    if query.get("fact"):
        return found.filter(pk__in=set(facts.users().get(name_key(query["fact"]), ())))
    match query.get("show"):
        case "several":
            return found.alias(size=Count("responses")).filter(size__gt=1).order_by("key")
        case "conditions":
            return found.filter(responses__conditions__isnull=False).distinct()
        case "shared":
            return found.alias(size=Count("questions")).filter(size__gt=1).order_by("key")
        case "missing":
            return found.filter(pk__in={pk for classes in facts.gaps().values() for pk in classes})
        case "unused":
            found = found.filter(questions__isnull=True)
    return found.exclude(key__in=VOICES)


@member_view(Role.AUTHOR)
def class_list(request: MemberRequest) -> HttpResponse:
    facts = Facts(request.character)
    page = page_of(request, _filtered(request, facts).prefetch_related("responses", "questions"))
    rows = [
        {
            "class": row,
            "questions": row.questions.all(),
            "texts": [facts.filled(response.text) for response in row.responses.all()],
            "missing": any(facts.missing(response.text, row.key) for response in row.responses.all()),
        }
        for row in page
    ]
    total = request.character.response_classes.exclude(key__in=VOICES).count()
    context = {"page": page, "rows": rows, "total": total, "filters": FILTERS, "gaps": facts.gaps()}
    return render(request, "content/response_classes.html", context)


@member_view(Role.AUTHOR)
def options(request: MemberRequest) -> HttpResponse:
    names = request.character.response_classes.exclude(key__in=VOICES).values_list("name", flat=True)
    return render(request, "content/question_options.html", {"texts": names})


@member_view(Role.AUTHOR, "POST")
def add_class(request: MemberRequest) -> HttpResponse:
    row, action = response_classes.add_class(request.character, request.POST.get("name", ""), by=request.user)
    return done(request, action, row.get_absolute_url())


@member_view(Role.AUTHOR, "GET", "POST")
def editor(request: MemberRequest, class_id: int = 0, voice: str = "") -> HttpResponse:
    """Posting adds a response."""
    character, row = request.character, _voice(request, voice) if voice else _class(request, class_id)
    if request.method == "POST":
        return done(request, responses.add_response(row, request.POST.get("text", ""), request.POST, by=request.user))
    facts, fact_names = Facts(character), list(character.facts.values_list("name", flat=True))
    defined = set(map(name_key, fact_names))
    listed = character.responses.filter(response_class=row.pk or 0).prefetch_related("conditions__question")
    page, unheard = page_of(request, listed, 20), never_said(list(listed))
    context = {
        "class": row,
        "page": page,
        "questions": character.questions.filter(response_class=row.pk or 0),
        "rows": [
            {
                "response": response,
                "is_never_said": response in unheard,
                "fields": responses.fields_of(response),
                "filled": facts.filled(response.text),
                "missing": facts.missing(response.text, row.key),
                "conditions": [(each, name_key(each.fact) in defined) for each in response.conditions.all()],
            }
            for response in page
        ],
        "has_gap": may_say_nothing(list(listed)),
        "kinds": Condition.Kind.choices,
        "fact_names": fact_names,
        "vocabularies": responses.vocabularies(character),
    }
    if row.is_voice:
        clarifies = row.key == CLARIFY_CLASS
        built_in = ranking.responses.DEFAULT_CLARIFY if clarifies else ranking.responses.DEFAULT_FALLBACK
        context |= {"clarifies": clarifies, "built_in": built_in}
    return render(request, "content/response_class.html", context)


@member_view(Role.AUTHOR, "POST")
def change_class(request: MemberRequest, class_id: int) -> HttpResponse:
    row = _class(request, class_id)
    if "delete" in request.POST:
        action = response_classes.delete_class(row, by=request.user)
        return done(request, action, reverse("response-classes", args=[request.character.pk]))
    if "question" in request.POST:
        question = QuestionIndex(request.character)[request.POST["question"]]
        return done(request, response_classes.lead_to(question, row, by=request.user))
    return done(request, response_classes.rename_class(row, *typed_and_was(request, "name"), by=request.user))


@member_view(Role.AUTHOR, "POST")
def set_class(request: MemberRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(request.character.questions, pk=question_id)
    if "own" in request.POST:
        return done(request, response_classes.give_own_class(question, by=request.user))
    row = response_classes.class_named(request.character, request.POST.get("class", ""))
    return done(request, response_classes.lead_to(question, row, by=request.user))


@member_view(Role.AUTHOR, "POST")
def change_response(request: MemberRequest, response_id: int) -> HttpResponse:
    response = get_object_or_404(request.character.responses, pk=response_id)
    if "delete" in request.POST:
        return done(request, responses.delete_response(response, by=request.user))
    return done(request, responses.edit_response(response, *typed_and_was(request, *responses.FIELDS), by=request.user))


@member_view(Role.AUTHOR, "POST")
def add_condition(request: MemberRequest, response_id: int) -> HttpResponse:
    response = get_object_or_404(request.character.responses, pk=response_id)
    return done(request, responses.add_condition(response, request.POST, by=request.user))


@member_view(Role.AUTHOR, "POST")
def remove_condition(request: MemberRequest, condition_id: int) -> HttpResponse:
    condition = get_object_or_404(Condition, response__character=request.character, pk=condition_id)
    return done(request, responses.remove_condition(condition, by=request.user))
