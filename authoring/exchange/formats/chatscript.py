"""Reads one bot of a ChatScript project, and writes a character as a `.top` file."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from authoring.base.errors import Refusal, at
from authoring.base.wording import ANSWER_LIMIT, WORDING_LIMIT, checked_prose, counted, key_of, one_line, quoted
from authoring.content.models import Character
from authoring.exchange.baselines import Imported, earlier_import, file_name
from authoring.exchange.files import File, needed_files
from authoring.exchange.package import BotImport, ChecklistEntry, Package, Reading
from ranking.chatscript.builds import is_build_list, is_script
from ranking.chatscript.notices import ChatScriptError
from ranking.chatscript.project import Project
from ranking.chatscript.reader import GradingSection, read_bot
from ranking.chatscript.writer import write_top
from ranking.corpus import Corpus


def read(files: list[File], *, bot: str | None = None, character: Character | None = None) -> list[Reading]:
    """All that lies in a folder or zip with a script is the project's. `character` may have had it before."""
    homes = {file.origin for file in files if is_script(file.path)}
    if not homes:
        if bot:
            raise Refusal(f"The bot {quoted(bot)} was asked for, but there is no ChatScript file (.top or .tbl) here.")
        return []
    data = {file.path: file.data for file in files}
    needed = needed_files(data, data.__getitem__)
    project_files = [file for file in files if (file.path in needed if file.chosen else file.origin in homes)]
    taken = {file.path for file in project_files}
    # `folder/*` also names the notes and stale copies that lie there. They must not stop the import.
    files[:] = [
        replace(file, origin=file.origin or ".") if file.suffix not in (".csv", ".tsv") else file
        for file in files
        if file.path not in taken
    ]
    paths = _relative([file.path for file in project_files])
    texts = {
        path: file.text.replace("\0", "") if file.path in needed else ""
        for path, file in zip(paths, project_files, strict=True)
    }
    scripts = [path for path in texts if is_script(path)]
    name = max(homes).rpartition("/")[2].strip(".")
    name = name or (scripts[0] if len(scripts) == 1 else counted(len(scripts), "ChatScript file"))
    try:
        return [_read(name, texts, bot, earlier_import(character, texts)[0], is_folder="" not in homes)]
    except ChatScriptError as error:
        raise Refusal(f"{name}: {error}") from None


def _read(name: str, texts: dict[str, str], bot: str | None, earlier: Imported, *, is_folder: bool) -> Reading:
    project, notices = Project(texts), []
    had, has = ({file_name(path) for path in paths if is_script(path)} for paths in (earlier.sources, texts))
    keeps_bot = not earlier.bot or bool(project.bots)
    if had - has and not (is_folder and keeps_bot and 2 * len(had & has) >= len(had)):
        texts = _laid_over(earlier.sources, texts)
        project = Project(texts)
        notices.append(f"{name}: read together with {counted(len(had - has), 'other file')} of the earlier import.")
    bot = bot or next((each for each in project.bots if each.lower() == earlier.bot.lower()), None)
    found = read_bot(project, bot)
    if not project.bot(bot).statements:
        fault = f" {found.notices[0]}" if found.notices else ""
        raise Refusal(f"{name}: there is no topic, concept or table in it, so it may not be ChatScript.{fault}")
    with at(name):
        package = _package(found.corpus, notices)
    package.checklist = _checklist(found.grading, notices)
    sources = {path: text for path, text in texts.items() if text or is_script(path) or is_build_list(path)}
    bot_import = BotImport(found.name, project.bots, dict(found.counts), found.notices, sources)
    return Reading(name, package, notices, bot_import=bot_import)


def _relative(paths: Sequence[str]) -> list[str]:
    shared = len(posixpath.commonprefix([path.split("/")[:-1] for path in paths]))
    return ["/".join(path.split("/")[shared:]) for path in paths]


def _laid_over(earlier: Mapping[str, str], texts: Mapping[str, str]) -> dict[str, str]:
    """Each new text takes the place of the earlier file whose path ends most like its project_files."""
    named, joined = defaultdict(list), dict(earlier)
    for path in earlier:
        named[file_name(path)].append(path)
    for path, text in texts.items():
        tails = {other: _shared_tail(path, other) for other in named[file_name(path)]}
        places = [other for other, length in tails.items() if length == max(tails.values())]
        if len(places) > 1:
            raise Refusal(f"{path} could be a new version of {' or '.join(places)}. Import the project’s whole folder.")
        joined[places[0] if places else path] = text
    return joined


def _shared_tail(*paths: str) -> int:
    return len(posixpath.commonprefix([["", *path.lower().split("/")][::-1] for path in paths]))


def _package(corpus: Corpus, notices: list[str]) -> Package:
    """Texts are tidied as they will be stored, so that a difference from a row is always an author's edit."""

    def lines(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(one_line, texts))))

    def within_limit(values: Mapping[str, str], noun: str) -> dict[str, str]:
        long = [name for name, value in values.items() if len(value) > ANSWER_LIMIT]
        notices.extend(
            f"The {noun} {quoted(name)} is over {ANSWER_LIMIT:,} characters, and is left out." for name in long
        )
        return {name: checked_prose(value, noun) for name, value in values.items() if name not in long}

    for question in corpus.questions:
        notices += [
            f"The sample {quoted(text)} of {quoted(question.text)} is over {WORDING_LIMIT} characters, and is left out."
            for text in lines(question.variants)
            if len(text) > WORDING_LIMIT
        ]
    return Package(
        questions=[
            replace(
                q, variants=tuple(v for v in lines(q.variants) if len(v) <= WORDING_LIMIT), pattern=q.pattern.strip()
            )
            for q in corpus.questions
        ],
        responses=[replace(r, text=checked_prose(r.text, "response"), tags=lines(r.tags)) for r in corpus.responses],
        concepts=[replace(c, members=lines(c.members), exclusions=lines(c.exclusions)) for c in corpus.concepts],
        replacements=within_limit(corpus.replacements, "replacement"),
        facts=within_limit(corpus.facts, "fact"),
    )


def _checklist(sections: Sequence[GradingSection], notices: list[str]) -> list[ChecklistEntry]:
    """A long list of labels goes on in further rows under the same heading, and is still one item."""
    items: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for section in sections:
        for item in section.items:
            items[one_line(section.title), item.title].update(dict.fromkeys(item.questions))
    entries: dict[str, ChecklistEntry] = {}
    for (title, heading), questions in items.items():
        if first := next((text for text in questions if key_of(text) not in entries), None):
            entries[key_of(first)] = ChecklistEntry(first, title, 1, tuple(text for text in questions if text != first))
            others = f", and has {counted(len(questions) - 1, 'alternative')}" if len(questions) > 1 else ""
            notices.append(f"The grading item {quoted(heading)} comes in as {quoted(first)}{others}.")
        else:
            notices.append(f"The grading item {quoted(heading)} is left out: its questions are all items already.")
    return list(entries.values())


def write(package: Package) -> bytes:
    questions, responses, concepts = tuple(package.questions), tuple(package.responses), tuple(package.concepts)
    return write_top(Corpus(questions, (), responses, concepts, package.replacements, package.facts)).encode()
