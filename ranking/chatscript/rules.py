"""Makes questions and responses of a bot's rules."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ranking.chatscript.definitions import Place
from ranking.chatscript.notices import Notice, NoticeKind, quoted
from ranking.chatscript.outputs import Output, read_output
from ranking.chatscript.patterns import PatternError, concepts_named, parse_pattern, unsupported_parts
from ranking.chatscript.script import GAMBITS, Rule
from ranking.chatscript.speech import Speech, UnsayableError, echoes_learner, fact_words, read_speech
from ranking.chatscript.tables import Cell
from ranking.chatscript.tokens import spaced
from ranking.chatscript.wordings import label_sentence, pattern_wordings, read_samples, text_key
from ranking.corpus import Question, Response

NOTE = "# bedside:"
MAX_ANSWER_LENGTH = 10_000
MAX_QUESTION_LENGTH = 590


@dataclass(eq=False, slots=True)
class _Reading:
    """What one rule contributes."""

    rule: Rule
    output: Output
    speeches: tuple[Speech, ...] = ()
    pattern: str = ""
    title: str = ""
    variants: list[str] = field(default_factory=list)
    follows: list["_Reading"] = field(default_factory=list)
    has_samples: bool = False
    is_too_long: bool = False
    class_name: str = ""
    question: str = ""
    """The question that it became part of, if any."""


class RuleImport:
    """Rules with one title and one answer become one question: real patients repeat a rule in several topics."""

    def __init__(
        self,
        rules: Sequence[Rule],
        answers: Mapping[str, Cell],
        facts: Mapping[str, str],
        macros: Container[str],
        notices: list[Notice],
    ) -> None:
        self._answers, self._facts, self._notices = answers, facts, notices
        self._readings = {rule: _Reading(rule, read_output(rule, macros)) for rule in rules}
        self._by_label: dict[tuple[str, str], _Reading] = {}
        # A rejoinder often bears the label of the rule that it reuses.
        for rule, reading in sorted(self._readings.items(), key=lambda item: bool(item[1].output.reuses)):
            for topic in (rule.topic.name.lower(), "") if rule.label else ():
                self._by_label.setdefault((topic, rule.label.upper()), reading)
        self.concepts_named: dict[str, Place] = {}
        for reading in self._readings.values():
            self._read(reading)
        self._owners: dict[_Reading, _Reading] = {}
        groups = self._group()
        self.questions = tuple(self._question(group) for group in groups)
        self.responses = tuple(self._responses(groups))
        self.labels = {
            reading.rule.label.upper(): reading.question
            for reading in reversed(self._readings.values())
            if reading.rule.label and reading.question
        }
        labelled = [reading for reading in self._readings.values() if reading.rule.label]
        self.looked_up = {one.rule.label.upper() for one in labelled if one.output.looks_up}
        self.labelled_rules = len(labelled)
        self.labelled_with_answer = sum(bool(one.question and self._owner(one).speeches) for one in labelled)

    def _report(self, rule: Rule, kind: NoticeKind, cause: str) -> None:
        self._notices.append(rule.topic.source.notice(rule.start, kind, cause))

    def _find(self, name: str, rule: Rule) -> _Reading | None:
        """A label means this topic's rule first, and `~topic.LABEL` another's."""
        topic, _, label = name.rpartition(".")
        topic = topic.lstrip("~").lower() or rule.topic.name.lower()
        found = self._by_label.get((topic, label.upper())) or self._by_label.get(("", label.upper()))
        if found and found.rule is rule:
            found = self._by_label["", label.upper()]
        if not found:
            self._report(rule, "rule", f"This rule refers to {quoted(name)}, but no rule has that label.")
        return found

    def _read(self, reading: _Reading) -> None:
        rule, output = reading.rule, reading.output
        parent = self._readings.get(rule.parent) if rule.parent else None
        if rule.kind in GAMBITS:
            self._leave_out(rule, "is a gambit, and a character speaks only when asked")
        elif parent and not parent.title and not parent.output.refines:
            self._leave_out(rule, "follows a rule that is left out")
        elif output.texts or output.reuses or output.looks_up or (rule.label and _is_bare(output)):
            self._speak(reading)
            if reading.speeches or not reading.is_too_long:
                self._word(reading, parent)
        elif output.refines:
            self._notices += output.notices
            reading.pattern = self._pattern(reading, parent)[0]
        else:
            self._leave_out(rule, "says nothing itself, and only steers the engine")

    def _speak(self, reading: _Reading) -> None:
        speeches = self._speeches(reading.rule, reading.output)
        self._notices += reading.output.notices
        reading.speeches = tuple(speech for speech in speeches if len(speech.text) <= MAX_ANSWER_LENGTH)
        reading.is_too_long = len(reading.speeches) < len(speeches)
        if reading.is_too_long and reading.speeches:
            self._report(reading.rule, "answer", f"An answer over {MAX_ANSWER_LENGTH:,} characters is left out.")
        elif reading.is_too_long:
            self._leave_out(reading.rule, f"has an answer of over {MAX_ANSWER_LENGTH:,} characters")

    def _leave_out(self, rule: Rule, why: str) -> None:
        name = f"The rule {quoted(rule.label)}" if rule.label else "This rule"
        self._report(rule, "rule", f"{name} {why}. It is left out.")

    def _word(self, reading: _Reading, parent: _Reading | None) -> None:
        """Give a rule its title, variants and pattern, and the rules that it follows."""
        rule = reading.rule
        samples = read_samples(rule, self._facts, self._notices)
        if lacking := [name for name in samples.placeholders.values() if not self._facts.get(name)]:
            self._leave_out(rule, f"asks about ${lacking[0]}, which this bot lacks")
            return
        reading.pattern, from_pattern = self._pattern(reading, parent)
        if parent and not parent.output.refines:
            reading.follows.append(parent)
        reading.follows += filter(None, (self._find(name, rule) for name in reading.output.follows))
        note = _note(rule)
        reading.class_name, reading.has_samples = note.get("class", ""), bool(samples.texts)
        # A rejoinder is seldom given a sample, and its label is often no sentence.
        reading.variants = samples.texts or (from_pattern if reading.follows or not rule.label else [])
        if rule.label:
            values = {word: fact_words(self._facts[name]) for word, name in samples.placeholders.items()}
            reading.title = note.get("question") or label_sentence(rule.label, values)
        elif reading.variants:
            reading.title = reading.variants[0] if samples.texts else label_sentence(reading.variants[0])
        if not reading.title:
            self._leave_out(rule, "has no label, sample or word to make a question of")
        elif len(reading.title) > MAX_QUESTION_LENGTH:
            reading.title = ""
            self._leave_out(rule, f"would make a question of over {MAX_QUESTION_LENGTH} characters")

    def _speeches(self, rule: Rule, output: Output) -> tuple[Speech, ...]:
        row = self._answers.get(rule.label.upper()) if output.looks_up else None
        source, start = (row.source, row.start) if row else (rule.topic.source, rule.start)
        speeches = []
        for raw in [row.text] if row else output.texts:
            try:
                speeches.append(read_speech(raw, self._facts))
            except UnsayableError as error:
                cause = f"The answer {quoted(raw)} needs {error}, which is no fact of this bot. It is left out."
                output.notices.append(source.notice(start, "answer", cause))
                continue
            if echoes_learner(raw):
                cause = f"{quoted(raw)} echoes the learner, as no response can. It is now {quoted(speeches[-1].text)}."
                output.notices.append(source.notice(start, "answer", cause))
        return tuple(dict.fromkeys(speech for speech in speeches if speech.text))

    def _pattern(self, reading: _Reading, parent: _Reading | None) -> tuple[str, list[str]]:
        """The pattern's text and some wordings of it. `^incontext` moves out of it, to what the question follows."""
        rule, tokens, at = reading.rule, [], 0
        while at < len(rule.pattern):
            call = [token.text.lower() for token in rule.pattern[at : at + 4]]
            if call[:2] == ["^incontext", "("] and call[3:] == [")"]:
                reading.output.follows.append(call[2])
                at += 4
            else:
                tokens.append(rule.pattern[at])
                at += 1
        pattern = spaced(tokens) if len(tokens) > 2 else ""
        if parent and parent.output.refines and parent.pattern:
            pattern = f"(<< {parent.pattern} {pattern} >>)" if pattern else parent.pattern
        try:
            parsed = parse_pattern(pattern)
        except PatternError as error:
            self._report(rule, "pattern", f"The pattern is left out. {error.cause}")
            return "", []
        for part in unsupported_parts(parsed):
            self._report(rule, "pattern", f"Only the engine can test {quoted(part)}, so it counts as false.")
        for name in concepts_named(parsed):
            self.concepts_named.setdefault(name, (rule.topic.source, rule.start))
        return pattern, pattern_wordings(parsed)

    def _owner(self, reading: _Reading) -> _Reading:
        """The rule whose answer this one gives, through any chain of `^reuse`."""
        chain: dict[_Reading, None] = {}
        while reading not in self._owners:
            chain[reading] = None
            target = self._find(reading.output.reuses, reading.rule) if reading.output.reuses else None
            if target and reading.speeches:
                self._report(reading.rule, "answer", "This rule has an answer of its own, so its ^reuse is left out.")
            elif target in chain:
                self._report(reading.rule, "answer", "This ^reuse leads in a circle, and so to no answer.")
            elif target:
                # A gambit is no question, but what it says can answer one.
                if not target.title and not target.speeches:
                    self._speak(target)
                if not target.speeches and not target.output.reuses and not target.title:
                    self._report(
                        reading.rule, "answer", "This ^reuse leads to a rule that is left out, and so to no answer."
                    )
                reading = target
                continue
            self._owners[reading] = reading
        self._owners.update(dict.fromkeys(chain, self._owners[reading]))
        return self._owners[reading]

    def _group(self) -> list[list[_Reading]]:
        groups: dict[tuple[str, tuple[Speech, ...]], list[_Reading]] = {}
        for reading in filter(lambda reading: reading.title, self._readings.values()):
            owner = self._owner(reading)
            # A nameless rule that leads to another, in the same setting, is one more way to ask that one.
            if not reading.rule.label and not reading.has_samples and bool(reading.follows) == bool(owner.follows):
                reading.title = owner.title or reading.title
            groups.setdefault((text_key(reading.title), owner.speeches), []).append(reading)
        taken, uses = {title for title, _ in groups}, Counter[str]()
        # A rule that stands alone keeps the plain title, before any rejoinder.
        for group in sorted(groups.values(), key=lambda group: all(reading.follows for reading in group)):
            text = title = group[0].title
            uses[text_key(title)] += 1
            while uses[text_key(title)] > 1 and text_key(text := f"{title} ({uses[text_key(title)]})") in taken:
                uses[text_key(title)] += 1
            taken.add(text_key(text))
            for reading in group:
                reading.question = text
        return list(groups.values())

    def _class_name(self, group: Sequence[_Reading]) -> str:
        owner = self._owner(next((reading for reading in group if reading.speeches), group[0]))
        return owner.class_name or ((owner.question or group[0].question) if owner.speeches else "")

    def _question(self, group: Sequence[_Reading]) -> Question:
        text = group[0].question
        variants: dict[str, str] = {text_key(text): text}
        for variant in (variant for reading in group for variant in reading.variants):
            variants.setdefault(text_key(variant), variant)
        # If it can be asked out of the blue, it expects nothing, and a rejoinder's loose pattern would mislead.
        standing = [reading for reading in group if not reading.follows]
        follows = [] if standing else [before.question for reading in group for before in reading.follows]
        for reading in group if standing else ():
            if reading.follows and reading.pattern:
                self._report(
                    reading.rule, "pattern", f"{quoted(text)} can also be asked alone, and keeps that pattern only."
                )
        if standing:
            loose = {
                text_key(variant)
                for reading in group
                if reading.follows and not reading.has_samples
                for variant in reading.variants
            }
            variants = {key: variant for key, variant in variants.items() if key not in loose or variant == text}
        patterns = list(dict.fromkeys(reading.pattern for reading in standing or group if reading.pattern))
        return Question(
            text,
            tuple(variants.values())[1:],
            (standing or group)[0].rule.topic.name.lower().replace("_", " "),
            self._class_name(group),
            f"([{' '.join(patterns)}])" if len(patterns) > 1 else "".join(patterns),
            tuple(dict.fromkeys(name for name in follows if name and name != text)),
        )

    def _responses(self, groups: Sequence[Sequence[_Reading]]) -> Iterator[Response]:
        classes = {self._class_name(group): self._owner(group[0]).speeches for group in groups}
        taken = set(classes)
        for response_class, speeches in classes.items():
            for number, speech in enumerate(speeches, 1):
                name = response_class
                while number > 1 and name in taken:
                    name = f"{name} #{number}"
                taken.add(name)
                yield Response(name, response_class, speech.text, tags=speech.tags)


def _is_bare(output: Output) -> bool:
    """A rule with no output at all is a question that awaits its answer."""
    return not output.notices and not output.refines


def _note(rule: Rule) -> dict[str, str]:
    """An exported rule's exact question and class, which a label cannot spell."""
    for token in reversed(rule.comments):
        with suppress(ValueError, AttributeError, RecursionError):
            if token.kind == "note":
                note = json.loads(token.text.removeprefix(NOTE))
                return {key: value for key, value in note.items() if isinstance(value, str) and value.strip()}
    return {}
