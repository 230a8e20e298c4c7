"""Creating, finding and deleting characters."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from authoring.accounts.models import Membership, Role
from authoring.base.clashes import edited_fields
from authoring.base.errors import Refusal
from authoring.base.wording import NAME_LIMIT, checked, checked_prose, key_of, quoted
from authoring.content.models import Character
from authoring.history.models import Action
from authoring.history.recorder import recording


def create_character(name: str, *, owner: User | None) -> Character:
    """With no owner, the character goes to the first account, now or when that is made."""
    name = checked(name, "character’s name", NAME_LIMIT)
    try:
        with transaction.atomic():
            character = Character.objects.create(name=name, key=key_of(name))
            if owner := owner or User.objects.order_by("pk").first():
                Membership.objects.create(character=character, user=owner, role=Role.OWNER)
    except IntegrityError:
        raise _taken(name) from None
    return character


def find_character(name: str) -> Character | None:
    return Character.objects.live().filter(key=key_of(name)).first()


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
            name = checked(mine["name"], "character’s name", NAME_LIMIT)
            if find_character(name) not in (None, character):
                raise _taken(name)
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
        while find_character(name) not in (None, character):
            name += " (restored)"
        changes.update([character], deleted=False, name=name, key=key_of(name))


def _taken(name: str) -> Refusal:
    return Refusal(f"The name {quoted(name)} is taken. Choose another.")
