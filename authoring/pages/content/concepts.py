from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.wording import join_list
from authoring.content.hierarchy import Hierarchy, patterns_naming, questions_touched, words_of
from authoring.content.models import Concept
from authoring.editing import concepts
from authoring.editing.suggestions import suggest_members
from authoring.pages.http import done, number, page_of, typed_and_was
from authoring.training.encoders import chosen_encoder, needing_encoder
from ranking.chatscript.patternset import BUILT_IN_CONCEPTS
from ranking.concepts import named_concepts


def _concept(request: MemberRequest, concept_id: int) -> Concept:
    return get_object_or_404(request.character.concepts, pk=concept_id)


def _named_in_form(request: MemberRequest, field: str) -> Concept | None:
    name = request.POST.get(field, "").strip()
    return concepts.concept_named(request.character, name) if name else None


@member_view(Role.AUTHOR)
def tree(request: MemberRequest) -> HttpResponse:
    hierarchy, search = Hierarchy(request.character), request.GET.get("q", "").strip()
    under = None if search else request.character.concepts.filter(pk=number(request.GET.get("under")) or 0).first()
    tops = hierarchy.search(search) if search else hierarchy.children.get(under, []) if under else hierarchy.roots()
    page = page_of(request, tops)
    context = {"page": page, "tree": hierarchy.tree(page, under), "under": under, "total": len(hierarchy.by_name)}
    return render(request, "content/concepts.html", context)


@member_view(Role.AUTHOR)
def options(request: MemberRequest) -> HttpResponse:
    names = request.character.concepts.values_list("name", flat=True)
    return render(request, "content/question_options.html", {"texts": names})


@member_view(Role.AUTHOR)
def editor(request: MemberRequest, concept_id: int) -> HttpResponse:
    concept, hierarchy = _concept(request, concept_id), Hierarchy(request.character)
    undefined = hierarchy.undefined(named_concepts([*concept.members, *concept.exclusions]))
    context = {
        "concept": concept,
        "fields": {"name": concept.name, "words": words_of(concept), "exclusions": join_list(concept.exclusions)},
        "children": hierarchy.children.get(concept),
        "parents": hierarchy.parents[concept],
        "undefined": [name for name in undefined if name not in BUILT_IN_CONCEPTS],
        "excluding": hierarchy.excluding(concept),
        "expansion": sorted(hierarchy.index([concept.name]).expansion(concept.name)),
        "patterns": patterns_naming(request.character, f"~{concept.name}"),
        "facts": request.character.facts.filter(value__iexact=f"~{concept.name}"),
    }
    return render(request, "content/concept.html", context)


@member_view(Role.AUTHOR)
def touched(request: MemberRequest, concept_id: int) -> HttpResponse:
    concept = _concept(request, concept_id)
    found = questions_touched(concept, Hierarchy(request.character).index([concept.name]))
    return render(request, "content/concept.html#touched", {"touched": found})


@member_view(Role.AUTHOR)
def suggestions(request: MemberRequest, concept_id: int) -> HttpResponse:
    concept, (encoder, _) = _concept(request, concept_id), chosen_encoder()
    with needing_encoder():
        words = suggest_members(concept, Hierarchy(request.character).index([concept.name]), encoder)
    return render(request, "content/concept.html#suggestions", {"concept": concept, "words": words})


@member_view(Role.AUTHOR, "POST")
def add(request: MemberRequest) -> HttpResponse:
    """Make a concept, or add words to one."""
    name, words, under = request.POST.get("name", ""), request.POST.get("words", ""), _named_in_form(request, "under")
    action = concepts.add_to_concept(request.character, name, words, under=under, by=request.user)
    to = concepts.concept_named(request.character, name).get_absolute_url() if "open" in request.POST else ""
    return done(request, action or "The concept has that already.", to)


@member_view(Role.AUTHOR, "POST")
def save(request: MemberRequest, concept_id: int) -> HttpResponse:
    texts = typed_and_was(request, *(name for name in ("name", "words", "exclusions") if name in request.POST))
    return done(request, concepts.edit_concept(_concept(request, concept_id), *texts, by=request.user))


@member_view(Role.AUTHOR, "POST")
def move(request: MemberRequest, concept_id: int) -> HttpResponse:
    concept, out_of, under = _concept(request, concept_id), *(_named_in_form(request, f) for f in ("out_of", "under"))
    return done(request, concepts.move_concept(concept, out_of=out_of, under=under, by=request.user))


@member_view(Role.AUTHOR, "POST")
def delete(request: MemberRequest, concept_id: int) -> HttpResponse:
    action = concepts.delete_concept(_concept(request, concept_id), by=request.user)
    return done(request, action, reverse("concepts", args=[request.character.pk]))
