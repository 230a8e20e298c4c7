"""Reads one bot of a ChatScript project as a `Corpus`, and says what did not come across."""

from collections.abc import Mapping
from dataclasses import dataclass

from ranking.chatscript.amendments import amend
from ranking.chatscript.definitions import read_concepts, read_facts, read_replacements
from ranking.chatscript.notices import Notice, quoted
from ranking.chatscript.project import Bot, Project
from ranking.chatscript.rules import RuleImport
from ranking.chatscript.script import Rule, Statement, parse_rules
from ranking.chatscript.tables import Tables, read_tables
from ranking.corpus import Corpus


@dataclass(frozen=True, slots=True)
class GradingItem:
    """Asking any one of the questions earns it."""

    title: str
    questions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GradingSection:
    title: str
    items: tuple[GradingItem, ...]


@dataclass(frozen=True, slots=True)
class ImportedBot:
    name: str
    corpus: Corpus
    grading: tuple[GradingSection, ...]
    labels: Mapping[str, str]
    """The question that each rule label became, by label in upper case."""
    counts: Mapping[str, int]
    """In an author's words, for a preview."""
    notices: tuple[Notice, ...]


def read_bot(project: Project, name: str | None = None) -> ImportedBot:
    """With no `name`, the project's default bot. Raises `ChatScriptError` if it has no such bot."""
    bot = project.bot(name)
    notices = bot.notices

    def statements(*keywords: str) -> list[Statement]:
        return [statement for statement in bot.statements if statement.keyword in keywords]

    rules = _spoken_rules(statements("topic"), notices)
    tables = read_tables(statements("table"), {rule.label.upper() for rule in rules if rule.label}, notices)
    facts = _facts(bot, notices)
    macros = {macro.name.lower() for macro in statements("outputmacro", "dualmacro")}
    made = RuleImport(rules, tables.answers, {name.lower(): value for name, value in facts.items()}, macros, notices)
    for label, row in tables.answers.items():
        if label not in made.labels:
            cause = f"The rule {quoted(label)} is left out, and so is this answer to it."
        elif label not in made.looked_up:
            cause = f"The rule {quoted(label)} does not look its answer up, so this one is never said. It is left out."
        else:
            continue
        notices.append(row.source.notice(row.start, "table", cause))
    named = dict(made.concepts_named)
    for macro in statements("outputmacro"):
        if macro.name.lower() == bot.name.lower():
            named |= {value[1:].lower(): (macro.source, macro.start) for value in facts.values() if value[:1] == "~"}
    corpus = Corpus(
        made.questions,
        responses=made.responses,
        concepts=read_concepts(statements("concept", "topic"), project.library(), named, notices),
        replacements=read_replacements(statements("replace"), notices),
        facts=facts,
    )
    corpus = amend(corpus, ((source, note) for source, script in bot.scripts.items() for note in script.notes), notices)
    grading = _grading(tables, made.labels, notices)
    counts = {
        "files": len(bot.scripts),
        "topics": len({question.topic for question in corpus.questions}),
        "questions": len(corpus.questions),
        "variants": sum(len(question.variants) for question in corpus.questions),
        "patterns": sum(bool(question.pattern) for question in corpus.questions),
        "rejoinders": sum(bool(question.follows) for question in corpus.questions),
        "responses": len(corpus.responses),
        "concepts": len(corpus.concepts),
        "replacements": len(corpus.replacements),
        "facts": len(corpus.facts),
        "checklist items": sum(len(section.items) for section in grading),
        "labelled rules": made.labelled_rules,
        "labelled rules with an answer": made.labelled_with_answer,
    }
    return ImportedBot(bot.name, corpus, grading, made.labels, counts, tuple(sorted(set(notices))))


def _spoken_rules(topics: list[Statement], notices: list[Notice]) -> list[Rule]:
    rules = []
    for topic in topics:
        topic_rules = parse_rules(topic, notices)
        if "system" not in topic.flags:
            rules += topic_rules
        elif topic_rules:
            cause = f"~{topic.name} is a system topic, which steers the engine. Rules left out: {len(topic_rules)}."
            notices.append(topic.source.notice(topic.start, "script", cause))
    return rules


def _facts(bot: Bot, notices: list[Notice]) -> dict[str, str]:
    facts: dict[str, str] = {}
    for macro in bot.statements:
        if macro.keyword == "outputmacro" and macro.name.lower() == bot.name.lower():
            facts |= read_facts(macro, notices)
        elif macro.keyword.endswith("macro"):
            cause = f"The macro {quoted(macro.name)} is script, which Bedside never runs."
            notices.append(macro.source.notice(macro.start, "script", cause))
    return facts


def _grading(tables: Tables, labels: Mapping[str, str], notices: list[Notice]) -> tuple[GradingSection, ...]:
    sections = []
    for title, headings in tables.grading.items():
        items = []
        for heading, cells in headings:
            for cell in cells:
                if cell.text.upper() not in labels:
                    cause = f"The grading sheet names {quoted(cell.text)}, which is not among the questions."
                    notices.append(cell.source.notice(cell.start, "table", cause))
            if questions := [labels[cell.text.upper()] for cell in cells if cell.text.upper() in labels]:
                items.append(GradingItem(heading, tuple(dict.fromkeys(questions))))
        sections.append(GradingSection(title, tuple(items)))
    return tuple(sections)
