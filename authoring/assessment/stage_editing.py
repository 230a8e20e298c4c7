"""Writing the stages that follow a history."""

import io
import re
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from PIL import Image, ImageOps

from authoring.assessment.checklists import checked_weight
from authoring.assessment.matching import is_a_test
from authoring.assessment.models import Stage, StageItem
from authoring.assessment.stages import DIAGNOSES
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, counted, join_list, key_of, quoted, split_list
from authoring.content.models import Character
from authoring.editing.rows import current
from authoring.history.models import Action
from authoring.history.recorder import recording
from authoring.stations.models import Passage

FIELDS = ("name", "synonyms", "finding", "weight", "critical", "why", "within")
PICTURE_SIDE = 1_600
PICTURE_PIXELS = 60_000_000


def fields_of(item: StageItem) -> dict[str, str]:
    return {
        "name": item.name,
        "synonyms": join_list(item.synonyms),
        "finding": item.finding,
        "weight": item.shown_weight,
        "critical": "on" if item.critical else "",
        "why": item.why,
        "within": str(item.within or ""),
    }


def add_stage_item(character: Character, stage: str, name: str, finding: str, *, by: User) -> Action | None:
    if stage not in Stage.values:
        raise Refusal("Choose a stage from the list.")
    with recording(character, by, f"Added {quoted(name)} to the {stage}", revises=False) as changes:
        changes.add(
            StageItem(character=character, stage=stage, name=_value("name", name), finding=_value("finding", finding))
        )
    return changes.action


def edit_stage_item(item: StageItem, typed: Mapping[str, str], was: Mapping[str, str], *, by: User) -> Action | None:
    with recording(item.character, by, f"Changed {quoted(item.name)} in the {item.stage}", revises=False) as changes:
        item = current(item)
        changes.update(
            [item], **{name: _value(name, text) for name, text in edited_fields(typed, was, fields_of(item)).items()}
        )
    return changes.action


def remove_stage_item(item: StageItem, *, by: User) -> Action | None:
    with recording(item.character, by, f"Took {quoted(item.name)} out of the {item.stage}", revises=False) as changes:
        changes.delete([item])
    return changes.action


def set_picture(item: StageItem, jpeg: bytes | None, *, by: User) -> Action | None:
    with recording(item.character, by, f"Changed the picture of {quoted(item.name)}", revises=False) as changes:
        changes.update([current(item)], picture_id=item.character.pictures.create(jpeg=jpeg).pk if jpeg else None)
    return changes.action


def as_jpeg(data: bytes) -> bytes:
    """Drawn afresh, which leaves behind whatever the file said of its patient, place or camera."""
    try:
        picture = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"])
        if picture.width * picture.height > PICTURE_PIXELS:
            raise Refusal(f"The picture has more than {PICTURE_PIXELS // 10**6} million pixels. Make it smaller.")
        upright = ImageOps.exif_transpose(picture)
        # An X-ray is often saved with 16 bits of grey, which would otherwise be cut off to white.
        drawn = (
            upright.convert("I").point(lambda grey: grey / 256) if upright.mode.startswith("I") else upright
        ).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Refusal("That is not a picture that Bedside can read. Save it as JPEG or PNG.") from None
    drawn.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    flat, output = Image.new("RGB", drawn.size, "white"), io.BytesIO()
    flat.paste(drawn, mask=drawn)
    flat.save(output, "JPEG", quality=90)
    return output.getvalue()


def offered_by_script(character: Character) -> list[StageItem]:
    """The script's findings and diagnoses that no stage has yet."""
    taken = {key_of(text) for row in character.stage_items.values_list("name", "finding") for text in row}
    offered = []
    for passage in character.passages.filter(kind__in=[Passage.Kind.FINDING, Passage.Kind.DIAGNOSIS]):
        text = str(passage)
        if passage.kind == Passage.Kind.DIAGNOSIS:
            names = (name.strip(" .") for name in re.split(r"[,;\n]", re.split(r"\.\s", text)[0]))
            offered += [
                StageItem(stage=Stage.DIFFERENTIAL, name=name[:NAME_LIMIT])
                for name in names
                if name and key_of(name) not in taken
            ]
        elif key_of(text) not in taken:
            name = (passage.label or passage.heading or "Examination")[:NAME_LIMIT]
            is_test = is_a_test(name) or re.search(r"(?i)investigation|test|result|imaging|lab", passage.heading)
            offered.append(StageItem(stage=Stage.TESTS if is_test else Stage.EXAMINATION, name=name, finding=text))
    return offered


def take_from_script(character: Character, *, by: User) -> Action | None:
    with recording(character, by, revises=False) as changes:
        items = offered_by_script(character)
        for item in items:
            item.character = character
        changes.summary = f"Took {counted(len(changes.create(items)), 'item')} from the script into the stages"
    return changes.action


def _value(name: str, text: str) -> Any:
    match name:
        case "name":
            return checked(text, "name", NAME_LIMIT)
        case "synonyms":
            return [
                checked(each, "other name", NAME_LIMIT) for each in split_list(checked_prose(text, "list of names"))
            ]
        case "weight":
            return checked_weight(text, least=0)
        case "critical":
            return bool(text)
        case "within":
            return min(max(int(text), 1), DIAGNOSES) if text.isdecimal() else None
    return checked_prose(text, name)
