"""Creating, finding and deleting characters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from authoring.accounts.models import Membership, Role
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.content.models import Character, CharacterQuerySet
from authoring.history.models import Action
from authoring.history.recorder import recording


@transaction.atomic
def create_character(name: str, *, owner: User | None) -> Character:
    """With no owner, the character goes to the first account, now or when that is made."""
    owner = owner or User.objects.order_by("pk").first()
    name = _free_name(name, owner)
    character = Character.objects.create(name=name, key=key_of(name))
    if owner:
        Membership.objects.create(character=character, user=owner, role=Role.OWNER)
    return character


def namesakes(name: str, user: User | None = None) -> CharacterQuerySet:
    """The characters of that name, among all or among one person's."""
    return (Character.objects.of(user) if user else Character.objects.all()).live().filter(key=key_of(name))


def find_character(name: str) -> Character | None:
    """For commands. Where several share a name, `Mr Lee#12` picks the one with that number."""
    found = list(namesakes(name).order_by("pk"))
    if not found and (numbered := re.fullmatch(r"(.+)#([0-9]{1,15})", name.strip())):
        return namesakes(numbered[1]).filter(pk=numbered[2]).first()
    if len(found) > 1:
        lines = "".join(f"\n  {each.name}#{each.pk}, owned by {_owners(each)}" for each in found)
        raise Refusal(f"{len(found)} characters are called {quoted(name)}. Give one of these as the name:{lines}")
    return next(iter(found), None)


def _owners(character: Character) -> str:
    names = character.memberships.filter(role=Role.OWNER).values_list("user__username", flat=True)
    return " and ".join(sorted(names)) or "nobody yet"


def character_named(name: str) -> Character:
    if character := find_character(name):
        return character
    others = ", ".join(quoted(other.name) for other in Character.objects.live())
    hint = f"The characters are {others}." if others else "Make one with `bedside import --character NAME FILE`."
    raise Refusal(f"There is no character called {quoted(name)}. {hint}")


def describe_character(character: Character, typed: dict[str, str], was: dict[str, str], *, by: User) -> Action | None:
    with recording(character, by, "Changed the name or the briefing", revises=False) as changes:
        character.refresh_from_db()
        mine = edited_fields(typed, was, {"name": character.name, "description": character.description})
        if "name" in mine:
            name = _free_name(mine["name"], by, character)
            changes.update([character], name=name, key=key_of(name))
        if "description" in mine:
            changes.update([character], description=checked_prose(mine["description"], "briefing"))
    return changes.action


def set_error_rate(character: Character, error_rate: float, *, by: User) -> Action | None:
    with recording(
        character, by, f"Allowed {error_rate:.0%} of answers to be wrong, from the next model on"
    ) as changes:
        changes.update([character], error_rate=error_rate)
    return changes.action


def set_retraining(character: Character, automatic: bool, *, by: User) -> Action | None:
    summary = f"Turned automatic retraining {'on' if automatic else 'off'}"
    with recording(character, by, summary, revises=False) as changes:
        changes.update([character], retrains_itself=automatic)
    return changes.action


def delete_character(character: Character, *, by: User) -> None:
    """Hide the character. Its owners can restore it."""
    with recording(character, by, f"Deleted {quoted(character.name)}", revises=False) as changes:
        changes.update([character], deleted=True)


def restore_character(character: Character, *, by: User) -> None:
    with recording(character, by, f"Restored {quoted(character.name)}", revises=False) as changes:
        name = character.name
        while namesakes(name, by).exists():
            name += " (restored)"
        changes.update([character], deleted=False, name=name, key=key_of(name))


def _free_name(name: str, user: User | None, renamed: Character | None = None) -> str:
    """Two teachers can each have a Mr Lee, but one could not tell her own two apart."""
    name = checked(name, "character’s name", NAME_LIMIT)
    if namesakes(name, user).exclude(pk=renamed.pk if renamed else 0).exists():
        raise Refusal(f"The name {quoted(name)} is taken by another of your characters. Choose another.")
    return name


@contextmanager
def new_character(name: str, *, owner: User | None) -> Iterator[Character]:
    """A character that stays only if the block, which fills it, ends well. No lock is held meanwhile."""
    character = create_character(name, owner=owner)
    try:
        yield character
    except BaseException:
        character.delete()
        raise


def accept_inheritance(character: Character, *, by: User) -> Action | None:
    with recording(character, by, "Checked what came with the copy", revises=False) as changes:
        changes.update([character], inherits=False)
    return changes.action
