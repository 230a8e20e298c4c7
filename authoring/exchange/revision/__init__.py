"""Imports ChatScript as a three-way merge of the file, the file as it was last imported, and the authors' work.

What only the file changed is updated. What the authors changed, deleted, merged or renamed stays as they left it.
"""

from authoring.exchange.baselines import Imported, earlier_import, remember
from authoring.exchange.content_merger import ContentMerger
from authoring.exchange.package import BotImport, Package
from authoring.exchange.response_merger import merge_responses
from authoring.exchange.revision import definitions, questions, responses
from authoring.exchange.revision.versions import Versions


def merge_bot(content: ContentMerger, package: Package, bot_import: BotImport) -> None:
    earlier, rows = earlier_import(content.character, bot_import.sources)
    versions = Versions(content, earlier, package, is_first=not rows)
    new_responses = responses.additions(versions)
    additions = Package(
        questions=questions.additions(versions),
        checklist=questions.revise_checklist(versions),
        concepts=definitions.revise_concepts(versions),
        facts=definitions.revise_pairs(versions, "fact"),
        replacements=definitions.revise_pairs(versions, "replacement"),
    )
    content.merge(additions)
    merge_responses(content, new_responses)
    questions.revise(versions)
    responses.revise(versions)
    # In this order: whatever is kept for the authors' sake keeps what it needs.
    questions.remove_dropped(versions)
    responses.remove_dropped(versions)
    definitions.remove_dropped(versions)
    remember(content.changes, Imported(bot_import.bot, bot_import.sources, package, versions.ids()), rows)
