"""Changes to a pattern's source that leave the rest of it as it was typed."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ranking.chatscript.tokens import Token, closing_places, spaced, tokenise

# `back~n` is a word's sense and `*~3` a wildcard, but `_~drink` names a concept.
_REFERENCE = re.compile(r"(?<![^\W_])(?<!\*)~[\w-]+|\$\w+")


def references_in(pattern: str) -> set[str]:
    """Each `~concept` and `$fact`, in lower case. Far quicker than parsing, and it takes a faulty pattern too."""
    return set(_REFERENCE.findall(pattern.lower()))


def rename_references(pattern: str, names: Mapping[str, str]) -> str:
    """`names` maps what `references_in` gives to what should stand there."""
    return _REFERENCE.sub(lambda found: names.get(found[0].lower(), found[0]), pattern)


def either(patterns: Iterable[str]) -> str:
    """One pattern that matches what any of these does. Joining again makes it longer, but no deeper."""
    given = [pattern for pattern in dict.fromkeys(patterns) if pattern.strip()]
    if len(given) < 2:
        return "".join(given)
    tokens = ([token for token in tokenise(pattern) if token.kind not in ("sample", "note")] for pattern in given)
    return f"([ {' '.join(dict.fromkeys(choice for pattern in tokens if pattern for choice in _choices(pattern)))} ])"


def _choices(tokens: Sequence[Token]) -> list[str]:
    ends = closing_places(tokens)
    last = len(tokens) - 1
    if tokens[0].text != "(" or ends.get(0) != last:
        return [f"({spaced(tokens)})"]
    if tokens[1].text == "[" and ends.get(1) == last - 1:
        return [spaced(tokens[2:-2])]
    return [spaced(tokens)]
