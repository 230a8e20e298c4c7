"""Applies what was edited in an exported sheet: a three-way merge of the export, the file now, and the character now.

A cell that only the file changed is applied. One that was also changed here stays, and the author is told.
"""

from collections.abc import Sequence

from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.edits.merge import ThreeWay
from authoring.exchange.edits.questions import edit_questions
from authoring.exchange.edits.responses import edit_fact, edit_response
from authoring.exchange.edits.turns import edit_turns
from authoring.exchange.stamps import ExportedRow


def apply_content_edits(content: ContentMerger, rows: Sequence[ExportedRow]) -> set[str]:
    """Returns the keys of the responses that these rows speak for, which no other row of the import may replace."""
    if not rows:
        return set()
    merge, edited = ThreeWay(content), [row for row in rows if row.edits]
    for kind, edit in (("facts", edit_fact), ("responses", edit_response)):
        by_digest = {merge.digest(each.name): each for each in getattr(content.character, kind).all()}
        for row in (row for row in edited if row.kind == kind):
            edit(merge, row, by_digest)
    questions = edit_questions(merge, [row for row in rows if row.kind == "questions"])
    classes = {question.response_class_id for question in questions}
    return {key for key, pk in content.character.responses.values_list("key", "response_class") if pk in classes}


def apply_turn_edits(content: ContentMerger, rows: Sequence[ExportedRow], *, settle: bool) -> None:
    edit_turns(ThreeWay(content), [row for row in rows if row.kind == "dialogues"], settle)
