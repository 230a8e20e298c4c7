"""The bank as one patient has it: its default replies, its entries, and what authors add."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from authoring.accounts.access import MemberRequest, member_view
from authoring.accounts.models import Role
from authoring.base.errors import Refusal
from authoring.base.grouping import grouped
from authoring.base.wording import key_of, split_list
from authoring.editing import bank as editing
from authoring.editing.lending import wordings_to_lend
from authoring.pages.http import done, page_of, typed_and_was
from authoring.stations.models import BankAddition
from authoring.stations.values import bank_for, bank_name
from ranking.bank import BANKS
from ranking.corpus import BankEntry

KINDS = {
    "symptom": "Symptom",
    "body": "Body part",
    "condition": "Condition",
    "drug": "Drug",
    "person": "Relative or other person",
    "topic": "Habit or exposure, to which the default is no",
    "fact": "Fact of life, to which the default is “not sure”",
    "aspect": "Aspect, such as onset or dose",
    "remark": "Remark, such as a greeting",
}
OCCASIONS = {
    "(deny)": "Asked about something that the script does not mention",
    "(deny-part)": "The same, for one item of a list. {subject} is that item",
    "(normal)": "Asked whether such a thing is normal",
    "(not-sure)": "Asked an open question that the script does not cover",
    "(ask-back)": "The question was not understood",
    "(nothing-more)": "Asked “anything else?” with nothing left to say",
}
EXAMPLES_SHOWN = 2


@member_view(Role.AUTHOR, "GET", "POST")
def defaults(request: MemberRequest) -> HttpResponse:
    character = request.character
    replies, loaded = editing.default_replies(character), bank_for(character)
    if request.method == "POST":
        typed, was = typed_and_was(request, *(name for name in replies if name in request.POST))
        return done(request, editing.change_defaults(character, typed, was, by=request.user))
    rows = [
        {
            "name": name,
            "text": text,
            "shipped": loaded.replies[name],
            "occasion": OCCASIONS.get(name) or name.strip("()").replace("-", " ").capitalize(),
            "examples": remark.wordings[:EXAMPLES_SHOWN] if (remark := loaded.remarks.get(name[1:-1])) else (),
        }
        for name, text in replies.items()
    ]
    groups = [
        ("When no line answers", [row for row in rows if not row["examples"]]),
        ("When the learner makes a remark", [row for row in rows if row["examples"]]),
    ]
    return render(request, "stations/defaults.html", {"groups": groups, "has_bank": bool(bank_name(character))})


@member_view(Role.AUTHOR, "GET", "POST")
def bank(request: MemberRequest) -> HttpResponse:
    character = request.character
    if request.method == "POST":
        kind, name, parent, says = (request.POST.get(part, "") for part in ("kind", "name", "parent", "says"))
        wordings = tuple(filter(str.strip, request.POST.get("wordings", "").splitlines()))
        entry = BankEntry(kind, name, parent.strip(), tuple(split_list(request.POST.get("names", ""))), wordings, says)
        return done(request, editing.extend_bank(character, [entry], share="share" in request.POST, by=request.user))
    loaded, search = bank_for(character), key_of(request.GET.get("search", ""))
    entries = [*loaded.subjects.values(), *loaded.aspects.values(), *loaded.remarks.values()]
    found = [
        entry for entry in entries if search and any(search in key_of(name) for name in (entry.name, *entry.names))
    ]
    context = {
        "has_bank": bool(bank_name(character)),
        "bank": loaded,
        "kinds": KINDS,
        "page": page_of(request, [(entry, _plain_names(entry)) for entry in found], 20),
        "additions": BankAddition.objects.reaching(character).select_related("character", "shared_by"),
        "lendable": wordings_to_lend(character),
    }
    return render(request, "stations/bank.html", context)


def _plain_names(entry: BankEntry) -> list[str]:
    """Without the marks by which the bank's files combine and link them."""
    return [name.removesuffix("*") for name in entry.names if " + " not in name and not name.startswith("~")]


@member_view(Role.AUTHOR, "POST")
def use(request: MemberRequest) -> HttpResponse:
    return done(request, editing.set_bank(request.character, BANKS[0] if "on" in request.POST else "", by=request.user))


@member_view(Role.AUTHOR, "POST")
def lend_wordings(request: MemberRequest) -> HttpResponse:
    ticked = set(request.POST.getlist("ticked"))
    chosen = grouped((each.name, each.text) for each in wordings_to_lend(request.character) if each.key in ticked)
    if not chosen:
        raise Refusal("Tick at least one wording first.")
    entries = [BankEntry("", name, wordings=tuple(texts)) for name, texts in chosen.items()]
    return done(request, editing.extend_bank(request.character, entries, share=True, by=request.user))


@member_view(Role.AUTHOR, "POST")
def change_addition(request: MemberRequest, addition_id: int) -> HttpResponse:
    addition = get_object_or_404(BankAddition.objects.reaching(request.character), pk=addition_id)
    if addition.character != request.character and addition.shared_by != request.user:
        raise PermissionDenied
    change = editing.share_addition if "share" in request.POST else editing.remove_addition
    return done(request, change(addition, by=request.user))
