"""A bot's concepts, replacements and facts."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ranking.chatscript.notices import Notice, Source, quoted
from ranking.chatscript.patterns import without_sense
from ranking.chatscript.patternset import BUILT_IN_CONCEPTS
from ranking.chatscript.script import Statement
from ranking.chatscript.tokens import Token, spaced, unquote
from ranking.concepts import break_cycles, named_concepts
from ranking.corpus import Concept

Place = tuple[Source, int]

_ASSIGNMENT = re.compile(r"\$([^\W\d_]\w*) ?= ?(.*)")
_HARMLESS_FLAGS = frozenset({"more", "duplicate", "keep", "repeat"})


def _phrase(text: str) -> str:
    text = re.sub(r"\\(.)", r"\1", unquote(text.removeprefix("'")))
    return " ".join(without_sense(text).replace("_'", "'").replace("_", " ").split())


def read_facts(macro: Statement, notices: list[Notice]) -> dict[str, str]:
    """The variables that a bot's macro sets to words. `null` is a fact that is not filled in."""
    facts = {}
    for row in macro.rows():
        starts = [at for at, token in enumerate(row[1:-1], 1) if token.text[0] == "$" and row[at + 1].text == "="]
        for start, end in zip([0, *starts], [*starts, len(row)], strict=True):
            line = spaced(row[start:end])
            found = _ASSIGNMENT.fullmatch(line)
            if found and not found[1].lower().startswith("cs_") and not re.match(r"[$^#%@]|\w+\(", found[2]):
                value = found[2]
                facts[found[1]] = "" if value.lower() == "null" else value if value[:1] == "~" else _phrase(value)
            else:
                cause = f"{quoted(line)} is script or a setting of the engine, and is left out."
                notices.append(macro.source.notice(row[start].start, "script", cause))
    return facts


def read_replacements(statements: Iterable[Statement], notices: list[Notice]) -> dict[str, str]:
    replacements = {}
    for statement in statements:
        sides = [token.text for token in statement.arguments]
        if len(sides) == 2 and _phrase(sides[0]) and not re.search(r"[<>~!*|\[\]]", "".join(sides)):
            replacements[_phrase(sides[0])] = _phrase(sides[1].replace("+", " "))
        else:
            cause = f"Only a word or phrase can be replaced by another, so {quoted(' '.join(sides))} is left out."
            notices.append(statement.source.notice(statement.start, "script", cause))
    return replacements


def read_concepts(
    statements: Sequence[Statement], library: Iterable[Statement], named: Mapping[str, Place], notices: list[Notice]
) -> tuple[Concept, ...]:
    """Concepts and topics' keywords, which patterns name alike. `library` is read only for what is missing."""
    defined: dict[str, list[Statement]] = {}
    for statement in statements:
        earlier = defined.setdefault(statement.name.lower(), [])
        if earlier and "more" not in statement.flags and statement.arguments:
            cause = f"~{statement.name} is defined a second time. The two lists are joined."
            notices.append(statement.source.notice(statement.start, "concept", cause))
        if flags := [flag for flag in statement.flags if flag not in _HARMLESS_FLAGS and not flag.startswith("bot")]:
            cause = f"The flags {quoted(' '.join(flags))} of ~{statement.name} mean nothing to Bedside."
            notices.append(statement.source.notice(statement.start, "concept", cause))
        earlier.append(statement)
    concepts = {name: _concept(name, parts, notices) for name, parts in defined.items()}

    def mentions(name: str) -> list[tuple[str, Place]]:
        place = defined[name][0].source, defined[name][0].start
        return [(other, place) for other in named_concepts((*concepts[name].members, *concepts[name].exclusions))]

    waiting = [*named.items(), *(mention for name in concepts for mention in mentions(name))]
    wanted = {name for name, _ in waiting}
    spare: dict[str, list[Statement]] = {}
    for statement in library if wanted - defined.keys() - BUILT_IN_CONCEPTS else ():
        if statement.name.lower() not in spare or "more" in statement.flags:
            spare.setdefault(statement.name.lower(), []).append(statement)
    missing = set(BUILT_IN_CONCEPTS)
    for name, (source, start) in waiting:
        if name in spare and name not in concepts:
            defined[name] = spare[name]
            concepts[name] = _concept(name, spare[name], notices)
            waiting += mentions(name)
        elif name not in concepts and name not in missing:
            missing.add(name)
            cause = f"~{name} is not defined in the upload, so it holds nothing. It may be one of the engine's own."
            notices.append(source.notice(start, "concept", cause))
    kept, cycles = break_cycles(
        [
            concept
            for name, concept in concepts.items()
            if concept.members or name in wanted or defined[name][0].keyword == "concept"
        ]
    )
    for cycle in cycles:
        statement = defined[cycle[-2]][0]
        cause = f"A concept cannot hold itself: {' → '.join(f'~{name}' for name in cycle)}. The last link is left out."
        notices.append(statement.source.notice(statement.start, "concept", cause))
    return kept


def _concept(name: str, statements: Sequence[Statement], notices: list[Notice]) -> Concept:
    members: dict[str, str] = {}
    exclusions: dict[str, str] = {}
    for statement in statements:
        previous: Token | None = None
        for token in statement.arguments:
            excluded = token.text[0] == "!" or (previous is not None and previous.text == "!")
            text, previous = token.text.lstrip("!").rstrip(","), token
            if token.kind not in ("word", "string") or text.startswith(('"(', "$", "^")) or "*" in text:
                cause = f"{quoted(token.text)} is no word, phrase or concept, and is left out of ~{name}."
                notices.append(statement.source.notice(token.start, "concept", cause))
            elif member := text.lstrip("'").lower() if text.lstrip("'").startswith("~") else _phrase(text):
                (exclusions if excluded else members).setdefault(member.lower(), member)
    return Concept(name, tuple(members.values()), tuple(exclusions.values()), named=False)
