"""The tabs of a character, and the pages under each."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from authoring.accounts.models import Role
from authoring.language.consent import model_host


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    view: str
    """It is the current link on any page whose address starts with this view's, unless another's is longer."""
    role: Role = Role.AUTHOR
    is_tucked_away: bool = False
    """It is under "More", so that a new author sees only a few places."""
    needs_language_model: bool = False


MENUS = {
    "character": [
        Link("Script", "script"),
        Link("Questions", "questions"),
        Link("Annotate", "inbox", Role.ANNOTATOR),
        Link("Report", "report"),
        Link("Class", "class"),
        Link("Responses", "response-classes", is_tucked_away=True),
        Link("Concepts", "concepts", is_tucked_away=True),
        Link("Models", "models", is_tucked_away=True),
        Link("Import & export", "exchange", is_tucked_away=True),
        Link("History", "history", is_tucked_away=True),
        Link("Settings", "settings", is_tucked_away=True),
        Link("Language model", "language-model", Role.OWNER, is_tucked_away=True),
        Link("People", "people", Role.OWNER, is_tucked_away=True),
    ],
    "script": [
        Link("Lines", "script"),
        Link("Unanswered", "unanswered"),
        Link("Default replies", "default-replies"),
        Link("Bank", "bank"),
        Link("Drafts", "drafts", needs_language_model=True),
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
        Link("Model-labelled", "model-labels", Role.ANNOTATOR, needs_language_model=True),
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
    "class": [
        Link("Learners", "class"),
        Link("Checklist", "checklist"),
        Link("Stages", "stages"),
        Link("Turns to review", "grade-review"),
    ],
    "assignment": [
        Link("Attempts", "assignment:class"),
        Link("Rules", "assignment:rules"),
        Link("Checklist", "assignment:checklist"),
        Link("Turns to review", "assignment:grade-review"),
    ],
    "course": [
        Link("Assignments", "course"),
        Link("Learners", "course-learners"),
        Link("Gradebook", "gradebook"),
        Link("Settings", "course-settings"),
    ],
}


def links(request: Any, menu: str) -> list[tuple[Link, str, bool]]:
    """Each with its address, and whether it is the current one."""
    of_a_course = menu in ("course", "assignment")
    offered = [link for link in MENUS[menu] if not link.needs_language_model or model_host()]
    allowed = [link for link in offered if of_a_course or request.membership.role >= link.role]
    owner = getattr(request, menu) if of_a_course else request.character
    addresses = {link: reverse(link.view, args=[owner.pk]) for link in allowed}
    current = max((address for address in addresses.values() if request.path.startswith(address)), key=len, default="")
    return [(link, address, address == current) for link, address in addresses.items()]
