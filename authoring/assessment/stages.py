"""What a learner does after the history: asks for findings, ranks diagnoses, and sums up."""

import re
from collections.abc import Iterator, Sequence

from django.db import transaction

from authoring.assessment.matching import diagnosis_in, named_in
from authoring.assessment.models import Attempt, Entry, Stage, StageItem
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, TURN_LIMIT, checked, checked_prose, key_of
from authoring.content.models import Character

REQUESTED = (Stage.EXAMINATION, Stage.TESTS)
DIAGNOSES = 5
FINDINGS_A_REQUEST = 4
REQUESTS = 40


def stages_of(character: Character) -> list[str]:
    present = set(character.stage_items.values_list("stage", flat=True))
    return [stage for stage in Stage.values if stage in present]


def check_is_at(attempt: Attempt, stage: str) -> None:
    attempt.dialogue.check_is_open()
    if attempt.stage != stage:
        raise Refusal("You have already moved on from this part. Reload the page.")


def request_finding(attempt: Attempt, stage: str, text: str) -> Entry:
    """The learner gets only what the author wrote."""
    check_is_at(attempt, stage)
    text, entries = checked(text, "request", NAME_LIMIT), attempt.dialogue.entries.filter(stage=stage)
    if stage not in REQUESTED or entries.count() >= REQUESTS:
        raise Refusal(f"You can make at most {REQUESTS} requests in this part.")
    found = named_in(text, list(attempt.dialogue.character.stage_items.filter(stage=stage)))
    if len(found) > FINDINGS_A_REQUEST:
        raise Refusal(f"Ask for at most {FINDINGS_A_REQUEST} things at a time.")
    shown = [
        {"item": each.pk, "name": each.name, "finding": each.finding, "picture": each.picture_id} for each in found
    ]
    return attempt.dialogue.entries.create(stage=stage, text=text, shown=shown)


@transaction.atomic
def save_writing(attempt: Attempt, stage: str, texts: Sequence[str]) -> None:
    """A differential or a summary, as it stands. It is saved as the learner types, so the clock takes none of it."""
    check_is_at(Attempt.objects.select_for_update(of=["self"]).select_related("dialogue").get(pk=attempt.pk), stage)
    if stage == Stage.DIFFERENTIAL:
        lines = [checked(text, "diagnosis", NAME_LIMIT) for text in texts[:DIAGNOSES] if key_of(text)]
    else:
        lines = [checked_prose(text, "summary", TURN_LIMIT) for text in texts[:1] if key_of(text)]
    if stage in (Stage.DIFFERENTIAL, Stage.SUMMARY):
        attempt.dialogue.entries.filter(stage=stage).delete()
        Entry.objects.bulk_create(Entry(dialogue=attempt.dialogue, stage=stage, text=line) for line in lines)


def entries_earning(items: Sequence[StageItem], entries: Sequence[Entry]) -> Iterator[tuple[StageItem, Entry]]:
    by_id, rank = {item.pk: item for item in items}, 0
    for entry in entries:
        candidates = [item for item in items if item.stage == entry.stage]
        if entry.stage in REQUESTED:
            yield from ((by_id[each["item"]], entry) for each in entry.shown if each["item"] in by_id)
        elif entry.stage == Stage.SUMMARY:
            sentences = re.split(r"[.;\n]\s", entry.text)
            yield from ((item, entry) for item in candidates if any(_states(each, item) for each in sentences))
        else:
            rank += 1
            if (item := diagnosis_in(entry.text, candidates)) and rank <= (item.within or DIAGNOSES):
                yield item, entry


def _states(sentence: str, point: StageItem) -> bool:
    """Denying a thing does not make the point, unless the point is itself a negative."""
    is_negative = re.search(_NEGATIVE, " ".join([point.name, *point.synonyms]))
    return bool(named_in(sentence if is_negative else re.sub(f"{_NEGATIVE}.*?(?= but |$)", "", sentence), [point]))


_NEGATIVE = r"(?i:\b(?:no|not|never|denies|denied|without)\b)"
