from collections import Counter

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.errors import Refusal
from authoring.base.rows import among
from authoring.base.wording import key_of
from authoring.content.facts import Facts
from authoring.content.models import PinnedCheck, Question, Variant
from authoring.content.names import QuestionIndex
from authoring.content.replies import first_reply, never_said
from authoring.dialogues.models import Annotation
from authoring.editing import questions, regrouping, variants
from authoring.editing.answers import responses_of
from authoring.pages.content import merging
from authoring.pages.http import done, page_of, typed_and_was
from authoring.reports.models import Report


def question_or_404(request: MemberRequest, question_id: int) -> Question:
    return get_object_or_404(request.character.questions, pk=question_id)


@member_view(Role.AUTHOR)
def editor(request: MemberRequest, question_id: int) -> HttpResponse:
    character, question = request.character, question_or_404(request, question_id)
    page = page_of(request, question.variants.all(), 200)
    shared = variants.overlaps(question, [question.text, *(variant.text for variant in page)])
    labels = Annotation.objects.standing().asking(question)
    turns = dict(labels.values_list("turn_id", "turn__text"))
    spelling = {key_of(text): text for text in turns.values()}
    asked = Counter(map(key_of, turns.values()))
    fields, facts, leads_to = questions.fields_of(question), Facts(character), question.response_class
    replies = responses_of(question)
    answer, unheard = first_reply(replies), never_said(replies)
    context = {
        "question": question,
        "fields": fields,
        "filled": facts.filled(fields["answer"]),
        "missing": facts.missing(fields["answer"]),
        "sharing": leads_to.questions.exclude(pk=question.pk) if leads_to else [],
        "other_responses": [(each, facts.filled(each.text), each in unheard) for each in replies if each != answer],
        "lacks_first_reply": bool(replies) and answer is None,
        "follows": character.questions.filter(rejoinders__question=question).distinct(),
        "followed_by": character.questions.filter(follows__previous=question).distinct(),
        "earns": character.questions.filter(alternatives__question=question, checklist_item__isnull=False).distinct(),
        "page": page,
        "variants": [(variant, [] if variant.overlap_accepted else shared.get(variant.text)) for variant in page],
        "twins": shared.get(question.text),
        "turn_count": len(turns),
        "asked": [(spelling[key], count) for key, count in asked.most_common(None if "all" in request.GET else 15)],
        "wordings_asked": len(asked),
        "topics": character.topics.all(),
        "actions": character.actions.filter(mentions__question_id=question.pk).select_related("author")[:6],
        "previous": character.questions.filter(pk__lt=question.pk).last(),
        "next": character.questions.filter(pk__gt=question.pk).first(),
        "score": Report.objects.latest_score(question),
    }
    return render(request, "content/question.html", context)


@member_view(Role.AUTHOR, "POST")
def save(request: MemberRequest, question_id: int) -> HttpResponse:
    texts = typed_and_was(request, "question", "topic", "answer")
    return done(request, questions.edit_question(question_or_404(request, question_id), *texts, by=request.user))


@member_view(Role.AUTHOR, "POST")
def delete(request: MemberRequest, question_id: int) -> HttpResponse:
    return merging.delete(request, [question_or_404(request, question_id)], request.character.get_absolute_url())


@member_view(Role.AUTHOR, "POST")
def merge(request: MemberRequest, question_id: int) -> HttpResponse:
    source, into = question_or_404(request, question_id), QuestionIndex(request.character)[request.POST.get("into", "")]
    from_its_editor = request.headers.get("HX-Current-URL", "").partition("?")[0].endswith(source.get_absolute_url())
    return merging.merge(request, [source], into, into.get_absolute_url() if from_its_editor else "")


@member_view(Role.AUTHOR, "POST")
def add_variants(request: MemberRequest, question_id: int) -> HttpResponse:
    texts = variants.pasted_lines(request.POST.get("variants", ""))
    action = variants.add_variants(question_or_404(request, question_id), texts, by=request.user)
    return done(request, action or "This question already has those wordings.")


@member_view(Role.AUTHOR, "POST")
def check_wordings(request: MemberRequest, question_id: int) -> HttpResponse:
    """Warns, while the author types, of wordings that another question has."""
    texts = variants.pasted_lines(request.POST.get("variants", ""))
    shared = variants.overlaps(question_or_404(request, question_id), texts)
    return render(request, "content/question.html#overlaps", {"typed_overlaps": shared})


@member_view(Role.AUTHOR, "POST")
def regroup(request: MemberRequest, question_id: int) -> HttpResponse:
    """Move, split off or delete the ticked wordings."""
    source, form = question_or_404(request, question_id), request.POST
    if not (texts := form.getlist("ticked")):
        raise Refusal("Tick at least one wording first.")
    # Enter in the box presses no button.
    is_known = request.character.questions.worded(form.get("to", "")).exists()
    match form.get("do") or ("move" if is_known else "split"):
        case "move":
            to = QuestionIndex(request.character)[form.get("to", "")]
            return done(request, regrouping.move_wordings(source, texts, to=to, by=request.user))
        case "split":
            new, action = regrouping.split_question(source, texts, form.get("to", ""), by=request.user)
            return done(request, action, new.get_absolute_url())
        case "delete":
            doomed = among(source.variants.all(), "key", set(map(key_of, texts)))
            action = variants.delete_variants(request.character, doomed, by=request.user)
            return done(request, action or "Only variants can be deleted here. A learner’s turn can be moved.")
    raise Refusal("Choose what to do with the ticked wordings.")


@member_view(Role.AUTHOR, "POST")
def change_variant(request: MemberRequest, variant_id: int) -> HttpResponse:
    variant = get_object_or_404(Variant, question__character=request.character, pk=variant_id)
    if "delete" in request.POST:
        return done(request, variants.delete_variants(request.character, [variant], by=request.user))
    if "accept" in request.POST:
        return done(request, variants.accept_overlap(variant, by=request.user))
    return done(request, variants.edit_variant(variant, *typed_and_was(request, "variant"), by=request.user))


@member_view(Role.AUTHOR, "POST")
def pin(request: MemberRequest, question_id: int) -> HttpResponse:
    question = question_or_404(request, question_id)
    return done(request, variants.pin_check(question, request.POST.get("text", ""), by=request.user))


@member_view(Role.AUTHOR, "POST")
def unpin(request: MemberRequest, check_id: int) -> HttpResponse:
    check = get_object_or_404(PinnedCheck, question__character=request.character, pk=check_id)
    return done(request, variants.unpin_check(check, by=request.user))
