"""The author's editor of what follows the history."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import member_view
from authoring.accounts.models import Role
from authoring.assessment import stage_editing
from authoring.assessment.models import Picture, Stage
from authoring.base.apart import run_apart
from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.courses.access import StaffRequest, instructor_view
from authoring.pages.assessment.scope import done_and_regraded
from authoring.pages.http import done, typed_and_was

PICTURE_BYTES = 30 * 2**20


@member_view(Role.AUTHOR, "GET", "POST")
def stages(request: StaffRequest) -> HttpResponse:
    character, form, by = request.character, request.POST, request.user
    if "script" in form:
        return done_and_regraded(request, lambda: stage_editing.take_from_script(character, by=by))
    if request.method == "POST":
        texts = [form.get(name, "") for name in ("stage", "name", "finding")]
        return done_and_regraded(
            request, lambda: stage_editing.add_stage_item(character, texts[0], texts[1], texts[2], by=by)
        )
    items = grouped((item.stage, (item, stage_editing.fields_of(item))) for item in character.stage_items.all())
    context = {
        "stages": [(stage, items[stage]) for stage in Stage],
        "offered": stage_editing.offered_by_script(character),
    }
    return render(request, "assessment/stages.html", context)


@member_view(Role.AUTHOR, "POST")
def change_stage_item(request: StaffRequest, stage_item_id: int) -> HttpResponse:
    item, by = get_object_or_404(request.character.stage_items, pk=stage_item_id), request.user
    if upload := request.FILES.get("picture"):
        if (upload.size or 0) > PICTURE_BYTES:
            raise Refusal(f"A picture can have at most {PICTURE_BYTES // 2**20} MB.")
        return done(request, stage_editing.set_picture(item, run_apart(stage_editing.as_jpeg, upload.read()), by=by))
    if "no_picture" in request.POST:
        return done(request, stage_editing.set_picture(item, None, by=by))
    if "remove" in request.POST:
        return done_and_regraded(request, lambda: stage_editing.remove_stage_item(item, by=by))
    texts = typed_and_was(request, *(name for name in stage_editing.FIELDS if f"was_{name}" in request.POST))
    return done_and_regraded(request, lambda: stage_editing.edit_stage_item(item, *texts, by=by))


@instructor_view()
def picture(request: StaffRequest, picture_id: int) -> HttpResponse:
    return picture_response(get_object_or_404(request.character.pictures, pk=picture_id))


def picture_response(row: Picture) -> HttpResponse:
    return HttpResponse(bytes(row.jpeg), content_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
