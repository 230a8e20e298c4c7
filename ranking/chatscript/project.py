"""An upload of ChatScript files: which bots it holds, and which statements make each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from ranking.chatscript.builds import Build, Locator, is_build_list, is_script, parse_build
from ranking.chatscript.notices import ChatScriptError, Notice, Source, quoted
from ranking.chatscript.script import ParsedFile, Statement, parse_script
from ranking.chatscript.tokens import Token, unquote

MAX_FILES = 5_000
MAX_CHARACTERS = 30_000_000
MAX_FOLDER_DEPTH = 50
_BOT_SETTINGS = frozenset({"$cs_botid", "$cs_control_main"})


@dataclass(frozen=True, slots=True)
class Bot:
    """One bot's share of the upload."""

    name: str
    statements: list[Statement]
    scripts: dict[Source, ParsedFile]
    notices: list[Notice]


class Project:
    """`files` maps relative paths to texts. Raises `ChatScriptError` if they hold no script, or far too much."""

    def __init__(self, files: Mapping[str, str]) -> None:
        _check_size(files)
        paths = sorted(files, key=lambda path: (path.lower(), path))
        self._sources = {path: Source(path.replace("\\", "/"), files[path]) for path in paths if not _is_litter(path)}
        self._scripts: dict[str, ParsedFile] = {}
        self._builds = self._find_builds()
        self._bots: dict[str, tuple[str, Build]] = {}
        defaults = []
        for build in self._builds:
            named, marked = self._bots_in(build)
            defaults += marked
            for name in named or [build.name]:
                self._bots.setdefault(name.lower(), (name, build))
        self.bots = tuple(name for name, _ in self._bots.values() if name)
        """Empty if the files name none: they are then one nameless bot."""
        self.default_bot = self._bots[defaults[0].lower()][0] if defaults else next(iter(self.bots), "")

    def bot(self, name: str | None = None) -> Bot:
        key = (name or self.default_bot).strip().lower()
        if key not in self._bots:
            held = f"It holds {', '.join(self.bots)}." if self.bots else "Its files name no bot, so choose none."
            raise ChatScriptError(f"The upload has no bot named {quoted(name or '')}. {held}")
        name, build = self._bots[key]
        elsewhere = self._other_bots_folders(build, key)
        bot = Bot(name, [], {}, list(build.notices))
        for path, owners in build.files.items():
            source = self._sources[path]
            if owner := elsewhere.get(_folder(path)):
                bot.notices.append(source.notice(0, "file", f"This file is left out: its folder is {owner}'s."))
            elif not owners or key in owners:
                bot.scripts[source] = script = self._script(path)
                bot.notices.extend(script.notices)
                bot.statements.extend(self._own_statements(script, key))
        bot.notices.extend(
            source.notice(0, "file", "This file is not in the build, so its topics and tables are left out.")
            for path, source in self._sources.items()
            if path not in build.files and not is_build_list(path)
        )
        return bot

    def library(self) -> Iterator[Statement]:
        """The concepts of files that no bot is built from. The engine's own ontology is uploaded this way."""
        built = {path for _, build in self._bots.values() for path in build.files}
        paths = [path for path in self._sources if path.lower().endswith(".top") and path not in built]
        for path in sorted(paths, key=lambda path: "english" not in path.lower()):
            yield from (one for one in self._script(path).statements if one.keyword == "concept")

    def _script(self, path: str) -> ParsedFile:
        if path not in self._scripts:
            self._scripts[path] = parse_script(self._sources[path])
        return self._scripts[path]

    def _find_builds(self) -> list[Build]:
        locator = Locator(self._sources)
        lists = [parse_build(source, locator) for path, source in self._sources.items() if is_build_list(path)]
        # A list whose name ends in 0 builds the layer of general knowledge beneath the bots.
        usable = [build for build in lists if build.files]
        if builds := [build for build in usable if not build.name.endswith("0")] or usable:
            return builds
        everything: dict[str, frozenset[str]] = dict.fromkeys(filter(is_script, self._sources), frozenset())
        if not everything:
            raise ChatScriptError("The upload has no .top or .tbl file. Choose the folder that holds the scripts.")
        return [Build("", everything, [notice for build in lists for notice in build.notices])]

    def _bots_in(self, build: Build) -> tuple[list[str], list[str]]:
        """All the bots' names, and those that a `defaultbot` table gives."""
        named = [name for owners in build.files.values() for name in sorted(owners)]
        listed, defaults, mentioned = bool(named), [], []
        for statement in (one for path in build.files for one in self._script(path).statements):
            if _is_default_table(statement):
                defaults += [unquote(row[0].text) for row in table_rows(statement)[:1]]
            elif _is_bot_macro(statement) and not listed:
                named.append(statement.name)
            mentioned += sorted(statement.bots)
        # Topics often still name bots that are long gone.
        named = named or mentioned
        known = {name.lower() for name in named}
        return named or defaults, [name for name in defaults if not known or name.lower() in known]

    def _other_bots_folders(self, build: Build, key: str) -> dict[str, str]:
        """With no build list, a folder with topics and its own bot, but not this one, is that bot's."""
        owners: dict[str, list[str]] = {}
        with_topics = set()
        for path in () if build.name else build.files:
            for statement in self._script(path).statements:
                if _is_bot_macro(statement):
                    owners.setdefault(_folder(path), []).append(statement.name)
                elif statement.keyword == "topic":
                    with_topics.add(_folder(path))
        mine = [folder for folder, names in owners.items() if key in map(str.lower, names)]
        others = with_topics & set(owners)
        return {
            folder: owners[folder][0]
            for folder in others
            if not any(bot_folder.startswith(folder) for bot_folder in mine)
        }

    def _own_statements(self, script: ParsedFile, key: str) -> Iterator[Statement]:
        # A table that names a bot is its own, and so are the tables after it in the file.
        table_owner = key
        for statement in script.statements:
            if statement.keyword == "table":
                named = [unquote(token.text).lower() for token in statement.arguments]
                table_owner = next((name for name in named if name in self._bots and name), table_owner)
                if table_owner != key or _is_default_table(statement):
                    continue
            elif statement.keyword == "outputmacro" and key != statement.name.lower() in self._bots:
                continue
            if not statement.bots or key in statement.bots:
                yield statement


def table_rows(table: Statement) -> list[list[Token]]:
    """The rows after `DATA:`, or all of them if a table macro holds the code."""
    rows = table.rows()
    for at, row in enumerate(rows):
        if row[0].text.lower() == "data:":
            return [cells for cells in (row[1:], *rows[at + 1 :]) if cells]
    return rows


def _is_default_table(statement: Statement) -> bool:
    return statement.keyword == "table" and statement.name.lower() == "defaultbot"


def _is_bot_macro(statement: Statement) -> bool:
    """The engine calls a bot's macro by the bot's name, which is written without `^`."""
    if statement.keyword != "outputmacro" or statement.arguments:
        return False
    plain = not re.match(r"\S+\s+\^", statement.source.text[statement.start : statement.start + 40])
    settings = {token.text.lower() for token in statement.body} & _BOT_SETTINGS
    return "$cs_botid" in settings or (plain and bool(settings))


def _folder(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[0] + "/"


def _is_litter(path: str) -> bool:
    steps = PurePosixPath(path.replace("\\", "/")).parts
    return any(step == "__MACOSX" or step.startswith("._") or step == ".git" for step in steps)


def _check_size(files: Mapping[str, str]) -> None:
    size = sum(len(text) for path, text in files.items() if is_script(path) or is_build_list(path))
    if len(files) > MAX_FILES or size > MAX_CHARACTERS or any(len(text) > MAX_CHARACTERS for text in files.values()):
        raise ChatScriptError(
            f"The upload is too large: the limit is {MAX_FILES:,} files, and {MAX_CHARACTERS:,} characters of script. "
            "Upload only the folders that the bot is built from."
        )
    if any(path.count("/") + path.count("\\") > MAX_FOLDER_DEPTH for path in files):
        raise ChatScriptError(f"The upload's folders nest more than {MAX_FOLDER_DEPTH} deep. Flatten them.")
