from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.content.facts import Facts
from authoring.content.models import Fact, Replacement
from authoring.editing.facts import Pair, add_pair, delete_pair, edit_pair
from authoring.pages.http import done, page_of, typed_and_was
from ranking.responses.vocabulary import name_key


def _add(request: MemberRequest, table: type[Pair]) -> HttpResponse:
    name, value = request.POST.get("name", ""), request.POST.get("value", "")
    return done(request, add_pair(table, request.character, name, value, by=request.user))


def _change(request: MemberRequest, row: Pair) -> HttpResponse:
    if "delete" in request.POST:
        return done(request, delete_pair(row, by=request.user))
    return done(request, edit_pair(row, *typed_and_was(request, "name", "value"), by=request.user))


@member_view(Role.AUTHOR, "GET", "POST")
def facts(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        return _add(request, Fact)
    users = Facts(request.character).users()
    page = page_of(request, request.character.facts.all(), 200)
    defined = set(map(name_key, request.character.facts.values_list("name", flat=True)))
    context = {
        "page": page,
        "rows": [(fact, len(users.get(name_key(fact.name), ()))) for fact in page],
        "undefined": [(name, len(classes)) for name, classes in sorted(users.items()) if name not in defined],
    }
    return render(request, "content/facts.html", context)


@member_view(Role.AUTHOR, "POST")
def change_fact(request: MemberRequest, fact_id: int) -> HttpResponse:
    return _change(request, get_object_or_404(request.character.facts, pk=fact_id))


@member_view(Role.AUTHOR, "GET", "POST")
def replacements(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        return _add(request, Replacement)
    page = page_of(request, request.character.replacements.all(), 200)
    return render(request, "content/replacements.html", {"page": page})


@member_view(Role.AUTHOR, "POST")
def change_replacement(request: MemberRequest, replacement_id: int) -> HttpResponse:
    return _change(request, get_object_or_404(request.character.replacements, pk=replacement_id))
