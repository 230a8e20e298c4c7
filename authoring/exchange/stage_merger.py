"""The stages that follow a history, into and out of a package."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

from authoring.assessment.checklists import checked_weight
from authoring.assessment.models import Stage, StageItem
from authoring.assessment.stage_editing import as_jpeg
from authoring.assessment.stages import DIAGNOSES
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.content.models import Character
from authoring.exchange.package import StageEntry
from authoring.history.recorder import Recorder


def gather_stages(character: Character) -> list[StageEntry]:
    return [
        StageEntry(
            *(
                item.stage,
                item.name,
                tuple(item.synonyms),
                item.finding,
                item.weight,
                item.critical,
                item.why,
                item.within,
            ),
            b64encode(item.picture.jpeg).decode() if item.picture else "",
        )
        for item in character.stage_items.select_related("picture")
    ]


def merge_stages(changes: Recorder, entries: Sequence[StageEntry]) -> int:
    """Adds those that the character lacks, and says how many."""
    if not entries:
        return 0
    present = {(stage, key_of(name)) for stage, name in changes.character.stage_items.values_list("stage", "name")}
    return len(
        changes.create(
            _row(changes.character, each) for each in entries if (each.stage, key_of(each.name)) not in present
        )
    )


def _row(character: Character, entry: StageEntry) -> StageItem:
    if entry.stage not in Stage.values:
        raise Refusal(f"{quoted(entry.stage)} is not a stage. They are {', '.join(Stage.values)}.")
    try:
        picture = character.pictures.create(jpeg=as_jpeg(b64decode(entry.picture))) if entry.picture else None
    except ValueError:
        raise Refusal(f"The picture of {quoted(entry.name)} is damaged.") from None
    return StageItem(
        character=character,
        stage=entry.stage,
        name=checked(entry.name, "name", NAME_LIMIT),
        synonyms=[checked(each, "other name", NAME_LIMIT) for each in entry.synonyms],
        finding=checked_prose(entry.finding, "finding"),
        weight=checked_weight(str(entry.weight), least=0),
        critical=entry.critical,
        why=checked_prose(entry.why, "reason"),
        within=min(max(entry.within, 1), DIAGNOSES) if entry.within else None,
        picture=picture,
    )
