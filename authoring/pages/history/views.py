from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import Resolver404, resolve, reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.history.models import Action, Step
from authoring.history.undo import undo
from authoring.pages.http import done, page_of

LISTS = {
    "question_id": ("content.question", "questions"),
    "concept_id": ("content.concept", "concepts"),
    "class_id": ("content.responseclass", "response-classes"),
    "dialogue_id": ("dialogues.dialogue", "dialogues"),
}


@member_view(Role.AUTHOR)
def history(request: MemberRequest) -> HttpResponse:
    actions = request.character.actions.select_related("author")
    return render(request, "history/history.html", {"page": page_of(request, actions)})


@member_view(Role.ANNOTATOR, "POST")
def undo_action(request: MemberRequest, action_id: int) -> HttpResponse:
    action = get_object_or_404(request.character.actions, pk=action_id)
    if not request.membership.is_author and not (action.annotating and action.author == request.user):
        raise PermissionDenied
    settings_changed = action.steps.filter(table="content.character").values_list("rows", flat=True)
    if not request.membership.is_owner and any(
        "deleted" in old for rows in settings_changed for old, _ in rows.values()
    ):
        raise PermissionDenied
    if request.content_type == "application/json":
        undo(action, by=request.user)
        return JsonResponse({})
    to = _way_out(request, action)
    return done(request, undo(action, by=request.user), to)


def _way_out(request: MemberRequest, action: Action) -> str:
    """The list to go to, if the page that asks is that of a row which the undo removes."""
    try:
        page = resolve(urlsplit(request.headers.get("HX-Current-URL", "")).path)
    except Resolver404:
        return ""
    for argument, (table, view) in LISTS.items():
        made = action.steps.filter(table=table, kind=Step.Kind.CREATED).values_list("rows", flat=True)
        if argument in page.kwargs and any(str(page.kwargs[argument]) in rows for rows in made):
            return reverse(view, args=[request.character.pk])
    return ""
