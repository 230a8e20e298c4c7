"""Decides, cell by cell, whether an edit in the file is applied."""

from authoring.base.wording import quoted
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.stamps import ExportedRow, Stamper


class ThreeWay:
    def __init__(self, content: ContentMerger) -> None:
        self.content, self.changes, self.outcome = content, content.changes, content.outcome
        self.character = content.character
        self.digest = Stamper(self.character.pk).digest

    @property
    def renamed(self) -> set[tuple[str, str]]:
        """Each question that this import has reworded, with the digest of its old text. It is still the same label."""
        return {(after, self.digest(before)) for before, after in self.content.renamed.items()}

    def is_due(self, row: ExportedRow, column: str, ours: str) -> bool:
        """Whether the file's edit of a cell replaces `ours`, which is what an export would hold now."""
        if column not in row.edits or self.digest(row.edits[column]) == self.digest(ours):
            return False
        if self.digest(ours) != row.held[column]:
            self.leave(row, f"its “{column}” has been changed here since the export, to {quoted(ours)}")
        return self.digest(ours) == row.held[column]

    def takes(self, row: ExportedRow, column: str, ours: str, noun: str, name: str) -> bool:
        """As `is_due`, and the change is noted for the preview."""
        if due := self.is_due(row, column, ours):
            self.outcome.replace(noun, name, ours, row.edits[column])
        return due

    def leave(self, row: ExportedRow, reason: str) -> None:
        self.outcome.kept.append(f"{row.place}: not applied, because {reason}.")
