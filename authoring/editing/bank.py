"""Turning a bank on and off, changing its default replies, and adding to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from authoring.accounts.models import Role
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, counted, key_of, one_line, quoted
from authoring.content.models import Character, ResponseClass
from authoring.editing.answers import add_responses
from authoring.editing.rows import current, ensure_named
from authoring.history.models import Action
from authoring.history.recorder import Recorder, recording
from authoring.stations.models import BankAddition, BankUse
from authoring.stations.values import bank_for
from ranking.bank import BANKS, Bank
from ranking.bank.bank import EXTENSIBLE_KINDS
from ranking.corpus import BankEntry

ITEM_LIMIT = 200


def use_bank(changes: Recorder, name: str) -> bool:
    """Whether that changed anything. With no `name`, the bank is turned off."""
    if name not in ("", *BANKS):
        raise Refusal(f"There is no bank called {quoted(name)}. Choose from: {', '.join(BANKS)}.")
    used = list(BankUse.objects.filter(character=changes.character))
    if [row.name for row in used] == [name] * bool(name):
        return False
    changes.delete(used)
    changes.create([BankUse(character=changes.character, name=name)] if name else [])
    return True


def set_bank(character: Character, name: str, *, by: User | None) -> Action | None:
    with recording(character, by, f"Turned the {name} bank on" if name else "Turned the bank off") as changes:
        use_bank(changes, name)
    return changes.action


def default_replies(character: Character) -> dict[str, str]:
    """What is said for each of the bank's reserved classes: the author's first response, or else the bank's."""
    replies = bank_for(character).replies
    plain = character.responses.filter(response_class__key__in=replies, conditions__isnull=True).reverse()
    return {**replies, **dict(plain.values_list("response_class__key", "text"))}


def change_defaults(
    character: Character, typed: Mapping[str, str], was: Mapping[str, str], *, by: User
) -> Action | None:
    """A reply that is cleared goes back to the bank's."""
    with recording(character, by) as changes:
        shipped, mine = bank_for(character).replies, edited_fields(typed, was, default_replies(character))
        for name, text in mine.items():
            text = checked_prose(text, "reply")
            response_class = ensure_named(changes, ResponseClass, [name])[key_of(name)]
            first = response_class.responses.filter(conditions__isnull=True).first()
            if text in ("", shipped[name]):
                changes.delete([first] if first else [])
                changes.delete([] if response_class.responses.exists() else [response_class])
            elif first:
                changes.update([first], text=text)
            else:
                add_responses(changes, {response_class.pk: [text]})
        changes.summary = f"Changed the default reply for {', '.join(name.strip('()') for name in mine)}"
    return changes.action


def checked_entry(entry: BankEntry) -> BankEntry:
    if entry.kind not in EXTENSIBLE_KINDS:
        raise Refusal(
            f"{quoted(entry.name)} cannot be a {quoted(entry.kind)}. Choose from: {', '.join(EXTENSIBLE_KINDS)}."
        )
    if max(len(entry.names), len(entry.wordings)) > ITEM_LIMIT:
        raise Refusal(f"Add at most {ITEM_LIMIT} names or wordings at a time.")
    return BankEntry(
        entry.kind,
        checked(entry.name, "name", NAME_LIMIT),
        one_line(entry.parent),
        tuple(checked(name, "name", NAME_LIMIT) for name in entry.names),
        tuple(checked(wording, "wording") for wording in entry.wordings),
        checked_prose(entry.says, "reply"),
    )


def entry_named(bank: Bank, name: str) -> BankEntry | None:
    entries = [*bank.subjects.values(), *bank.aspects.values(), *bank.remarks.values()]
    by_name = (entry for entry in entries if key_of(entry.name) == key_of(name))
    by_other = (entry for entry in entries if key_of(name) in map(key_of, entry.names))
    return next(by_name, None) or next(by_other, None)


def extend_bank(character: Character, entries: Sequence[BankEntry], *, share: bool, by: User) -> Action | None:
    """An entry with a name that the bank knows adds to it. With `share`, every patient that `by` owns gets them."""
    what = quoted(entries[0].name) if len(entries) == 1 else counted(len(entries), "subject")
    with recording(character, by, f"Added to the bank: {what}") as changes:
        bank = bank_for(character)
        rows = [BankAddition.of(character, _placed(bank, entry), by if share else None) for entry in entries]
        changes.create(rows)
    _mark_stale(by if share else None, besides=character)
    return changes.action


def share_addition(addition: BankAddition, *, by: User) -> Action | None:
    with recording(addition.character, by, f"Shared {quoted(addition.name)} with other patients") as changes:
        changes.update([current(addition)], shared_by_id=by.pk)
    _mark_stale(by, besides=addition.character)
    return changes.action


def remove_addition(addition: BankAddition, *, by: User) -> Action | None:
    with recording(addition.character, by, f"Removed from the bank: {quoted(addition.name)}") as changes:
        changes.delete([current(addition)])
    _mark_stale(addition.shared_by, besides=addition.character)
    return changes.action


def _placed(bank: Bank, entry: BankEntry) -> BankEntry:
    if known := entry_named(bank, entry.name):
        if not entry.names and not entry.wordings:
            raise Refusal(f"The bank has that already, as {quoted(known.name)}. Give other names or wordings for it.")
        return checked_entry(replace(entry, kind=known.kind, name=known.name, parent="", says=""))
    if entry.parent:
        parent = entry_named(bank, entry.parent)
        if not parent or parent.name not in bank.subjects:
            raise Refusal(f"The bank has no subject {quoted(entry.parent)}. Pick one from the list, or leave it empty.")
        entry = replace(entry, kind=parent.kind, parent=parent.name)
    if entry.kind in ("aspect", "remark") and not entry.wordings:
        raise Refusal(f"Give at least one way to say {quoted(entry.name)}.")
    return checked_entry(replace(entry, says=entry.says or ("Okay." if entry.kind == "remark" else "")))


def _mark_stale(owner: User | None, *, besides: Character) -> None:
    """The owner's other patients now have a bank that is newer than their models."""
    if owner:
        owned = Character.objects.filter(memberships__user=owner, memberships__role=Role.OWNER, bank_use__isnull=False)
        owned.exclude(pk=besides.pk).update(revision=F("revision") + 1, revised=timezone.now())
