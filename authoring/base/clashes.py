"""Two people edit one form."""

from collections.abc import Mapping

from authoring.base.errors import Clash
from authoring.base.wording import checked_prose, quoted


def edited_fields(typed: Mapping[str, str], was: Mapping[str, str], current: Mapping[str, str]) -> dict[str, str]:
    """The fields that this author changed, given what their form first showed.

    Fields that only someone else changed are left alone. A field that both changed raises `Clash`.
    """
    texts = {name: [checked_prose(form[name], name, limit=10**6) for form in (typed, was, current)] for name in typed}
    mine = {name: new for name, (new, old, now) in texts.items() if new not in (old, now)}
    theirs = {name: now for name, (_, old, now) in texts.items() if name in mine and now != old}
    if theirs:
        changes = "; ".join(f"the {name.replace('_', ' ')} is now {quoted(now, 2_000)}" for name, now in theirs.items())
        raise Clash(
            f"Someone else changed this while you were editing: {changes}. "
            "Your text is still here. Save again to replace theirs, which stays in the history.",
            theirs,
        )
    return mine
