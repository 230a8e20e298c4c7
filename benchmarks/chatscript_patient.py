"""Lends Ohio State's ChatScript patient to the logged interviews, which were held with an earlier version of it."""

from dataclasses import replace
from pathlib import Path

from ranking.chatscript.project import Project
from ranking.chatscript.reader import ImportedBot, read_bot
from ranking.chatscript.wordings import label_sentence
from ranking.corpus import Corpus
from ranking.wordforms import split_words


def read_folder(folder: Path) -> dict[str, str]:
    paths = (path for path in folder.rglob("*") if path.suffix in (".top", ".tbl", ".txt"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8", "replace") for path in paths}


def with_chatscript(corpus: Corpus, checkout: Path, *, concepts: bool = True, patterns: bool = True) -> Corpus:
    """Add the first patient's concepts, replacements, facts and patterns, from a checkout of vp-chatscript.

    A question takes the pattern of the rule whose label or sample has the same words. Patterns need the concepts.
    """
    bot = read_bot(Project(read_folder(checkout)), "patient1")
    found = _patterns_by_wording(bot) if patterns else {}
    return replace(
        corpus,
        questions=tuple(replace(one, pattern=found.get(_key(one.text), "")) for one in corpus.questions),
        concepts=bot.corpus.concepts if concepts or patterns else (),
        replacements=bot.corpus.replacements,
        facts=bot.corpus.facts,
    )


def _key(text: str) -> tuple[str, ...]:
    """The logged questions say `the pain` where the script says `the 1`, and are loose with small words."""
    words = ["pain" if word == "1" else word for word in split_words(text.replace("back pain", "pain"))]
    return tuple(word for word in words if word not in ("the", "a", "any", "your", ","))


def _patterns_by_wording(bot: ImportedBot) -> dict[tuple[str, ...], str]:
    patterns = {question.text: question.pattern for question in bot.corpus.questions if not question.follows}
    wordings = [(variant, question.text) for question in bot.corpus.questions for variant in question.variants]
    wordings += [(label_sentence(label), text) for label, text in bot.labels.items()]
    return {_key(wording): patterns[text] for wording, text in wordings if patterns.get(text)}
