"""The tabs of a character, and the pages under each."""

from dataclasses import dataclass

from django.urls import reverse

from authoring.accounts.access import MemberRequest
from authoring.accounts.models import Role


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    view: str
    """It is the current link on any page whose address starts with this view's, unless another's is longer."""
    role: Role = Role.AUTHOR


MENUS = {
    "character": [
        Link("Script", "script"),
        Link("Questions", "questions"),
        Link("Responses", "response-classes"),
        Link("Concepts", "concepts"),
        Link("Annotate", "inbox", Role.ANNOTATOR),
        Link("Report", "report"),
        Link("Models", "models"),
        Link("Class", "class"),
        Link("Import & export", "exchange"),
        Link("History", "history"),
        Link("Settings", "settings"),
        Link("People", "people", Role.OWNER),
    ],
    "script": [
        Link("Lines", "script"),
        Link("Unanswered", "unanswered"),
        Link("Default replies", "default-replies"),
        Link("Bank", "bank"),
    ],
    "responses": [
        Link("Classes", "response-classes"),
        Link("Clarify", "clarify-class"),
        Link("Fallback", "fallback-class"),
        Link("Facts", "facts"),
    ],
    "concepts": [Link("Tree", "concepts"), Link("Replacements", "replacements")],
    "annotate": [
        Link("Inbox", "inbox", Role.ANNOTATOR),
        Link("Confident turns", "confident-turns", Role.ANNOTATOR),
        Link("Proposed questions", "proposals", Role.ANNOTATOR),
        Link("Disagreements", "disagreements", Role.ANNOTATOR),
        Link("Dialogues", "dialogues", Role.ANNOTATOR),
    ],
    "report": [
        Link("Overview", "report"),
        Link("By question", "report-questions"),
        Link("Failed texts", "report-failures"),
        Link("Confusions", "report-confusions"),
        Link("Responses", "report-responses"),
        Link("Confidence", "report-confidence"),
        Link("What would help", "report-evaluation"),
    ],
    "class": [Link("Learners", "class"), Link("Checklist", "checklist"), Link("Turns to review", "grade-review")],
}


def links(request: MemberRequest, menu: str) -> list[tuple[str, str, bool]]:
    allowed = [link for link in MENUS[menu] if request.membership.role >= link.role]
    addresses = {link.label: reverse(link.view, args=[request.character.pk]) for link in allowed}
    current = max((address for address in addresses.values() if request.path.startswith(address)), key=len, default="")
    return [(label, address, address == current) for label, address in addresses.items()]
