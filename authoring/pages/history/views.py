from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.history.undo import undo
from authoring.pages.http import done, page_of


@member_view(Role.AUTHOR)
def history(request: MemberRequest) -> HttpResponse:
    actions = request.character.actions.select_related("author")
    return render(request, "history/history.html", {"page": page_of(request, actions)})


@member_view(Role.ANNOTATOR, "POST")
def undo_action(request: MemberRequest, action_id: int) -> HttpResponse:
    action = get_object_or_404(request.character.actions, pk=action_id)
    if not request.membership.is_author and not (action.annotating and action.author == request.user):
        raise PermissionDenied
    own_changes = action.steps.filter(table="content.character").values_list("rows", flat=True)
    if not request.membership.is_owner and any("deleted" in old for rows in own_changes for old, _ in rows.values()):
        raise PermissionDenied
    if request.content_type == "application/json":
        undo(action, by=request.user)
        return JsonResponse({})
    created_questions = action.steps.filter(table="content.question", kind="created").exists()
    # The page that asked may be the editor of a question that the undo removes.
    leave = created_questions and "/questions/" in request.headers.get("HX-Current-URL", "")
    return done(request, undo(action, by=request.user), request.character.get_absolute_url() if leave else "")
