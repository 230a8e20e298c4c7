"""Build lists such as `filespatient.txt`, which say which files make which bot."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ranking.chatscript.notices import Notice, Source, quoted
from ranking.chatscript.script import bot_names

SCRIPT_SUFFIXES = (".top", ".tbl")
_ENTRY = re.compile(r"(?m)^[ \t]*+([^#\s][^#\n]*)")


@dataclass(slots=True)
class Build:
    name: str
    files: dict[str, frozenset[str]] = field(default_factory=dict)
    """In build order, each with the bots that it is for; none, if it is for all."""
    notices: list[Notice] = field(default_factory=list)


def is_script(path: str) -> bool:
    return path.lower().endswith(SCRIPT_SUFFIXES)


def is_build_list(path: str) -> bool:
    return bool(re.fullmatch(r"files.*\.txt", PurePosixPath(path.replace("\\", "/")).name, re.IGNORECASE))


def file_names_in(build_list: str) -> set[str]:
    """The last step of each entry, in lower case."""
    entries = _ENTRY.findall(Source("", build_list).text)
    return {name for entry in entries for name in _steps(entry.strip())[-1:]}


def _steps(path: str) -> tuple[str, ...]:
    return tuple(step for step in path.lower().replace("\\", "/").split("/") if step not in ("", ".", ".."))


class Locator:
    """Finds a build list's entries by the tails of their paths, since an upload may start at any folder."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        steps = {path: _steps(path) for path in sources}
        scripts = [path_steps for path, path_steps in steps.items() if is_script(path)]
        # An upload's own top folder is often named differently from the list's.
        wrapped = len({path_steps[:1] for path_steps in scripts}) == 1 and all(
            len(path_steps) > 1 for path_steps in scripts
        )
        self._tails: dict[tuple[str, ...], dict[tuple[str, ...], None]] = {}
        self._wholes: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._below: dict[tuple[str, ...], list[tuple[str, int]]] = {}
        for path, path_steps in steps.items():
            for length in range(1, len(path_steps) + 1):
                place = path_steps[:length]
                if place not in self._below:
                    self._wholes[place] = self._wholes[place[wrapped:]] = place
                    for start in range(length):
                        self._tails.setdefault(place[start:], {})[place] = None
                self._below.setdefault(place, []).append((path, len(path_steps) - length))

    def find(self, entry: str) -> list[str]:
        wanted = _steps(entry)
        shorter = (self._wholes.get(wanted[start:]) for start in range(max(len(wanted) - 50, 0), len(wanted)))
        place = next(iter(self._tails.get(wanted, ())), None) or next(filter(None, shorter), ())
        deep = entry.replace("\\", "/").endswith("//")
        return [
            path
            for path, depth in self._below.get(place, ())
            if not depth or (is_script(path) and (deep or depth == 1))
        ]


def parse_build(source: Source, locator: Locator) -> Build:
    build = Build(PurePosixPath(source.path).stem[len("files") :])
    bots: frozenset[str] = frozenset()
    found: dict[str, list[str]] = {}
    for line in _ENTRY.finditer(source.text):
        entry = line[1].strip()
        if entry.lower().startswith("bot:"):
            bots = bot_names([entry[4:]])
            continue
        if entry not in found:
            found[entry] = locator.find(entry)
        if not found[entry]:
            cause = f"The build list names {quoted(entry)}, which is not in the upload."
            build.notices.append(source.notice(line.start(1), "file", cause))
        for path in found[entry]:
            earlier = build.files.get(path, bots)
            build.files[path] = earlier | bots if earlier and bots else frozenset()
    return build
