"""Brings a package's questions, concepts and facts into a character.

An import adds and updates, and a blank value leaves what is there.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from authoring.assessment.models import ChecklistItem
from authoring.base.errors import Refusal
from authoring.base.wording import (
    MADE_NAME_LIMIT,
    checked,
    checked_prose,
    checked_question,
    key_of,
    less,
    one_line,
    quoted,
)
from authoring.content.hierarchy import value_of
from authoring.content.models import (
    Alternative,
    Concept,
    Fact,
    FormerName,
    Merge,
    PinnedCheck,
    Question,
    Rejoinder,
    Replacement,
    ResponseClass,
    Topic,
    Variant,
    new_uid,
)
from authoring.content.names import QuestionIndex
from authoring.editing.concepts import cycle_path
from authoring.editing.questions import rename_question
from authoring.editing.rows import ensure_named
from authoring.exchange.outcome import Outcome
from authoring.exchange.package import Package
from authoring.exchange.stage_merger import merge_stages
from authoring.history.recorder import Recorder
from authoring.reports.models import Dismissal
from ranking import corpus
from ranking.concepts import ConceptIndex, break_cycles
from ranking.responses.vocabulary import name_key

PATTERN_LIMIT = 50_000


class ContentMerger:
    def __init__(self, changes: Recorder, outcome: Outcome) -> None:
        self.changes, self.outcome, self.character = changes, outcome, changes.character
        self.questions = QuestionIndex(self.character)
        self._ids_given = set(self.questions.by_uid)
        self.renamed: dict[str, str] = {}
        self.responses_merged_away: set[str] = set()

    def merge(self, package: Package) -> None:
        self._identify(package)
        self._questions(package.questions)
        self._lists(package)
        self._checklist(package)
        self.outcome.added["stage item"] += merge_stages(self.changes, package.stages)
        self._concepts(package.concepts)
        self._pairs(Fact, "fact", package.facts)
        self._pairs(Replacement, "replacement", package.replacements)
        self._settings(package)

    def ensure_questions(self, texts: Iterable[str]) -> list[Question]:
        """Create the questions that are new, and return those."""
        new = (text for text in dict.fromkeys(texts) if not self.questions.punctuated_otherwise(text))
        return self._create_questions(map(corpus.Question, new))

    def _identify(self, package: Package) -> None:
        """An entry with a known id is that question, whatever either is called now. The later name stands."""
        index, claimed = self.questions, set()
        for entry in package.questions:
            if row := index.by_uid.get(entry.id):
                claimed.add(row)
                text, key = checked_question(entry.text), key_of(entry.text)
                renamed_there = row.uid == entry.id and row.key in package.former_names.get(entry.text, ())
                if renamed_there and key != row.key and not index.find(text):
                    self.outcome.replace("question", row.text, row.text, text)
                    rename_question(self.changes, row, text)
                index.alias(text, row)
        taken = set(self.character.questions.values_list("key", flat=True)) if claimed else set()
        for entry in package.questions:
            # A new question that has taken over another's former name is not that other.
            is_new = entry.id and entry.id not in index.by_uid and key_of(entry.text) not in taken
            if is_new and index.find(entry.text) in claimed:
                index.forget(entry.text)

    def _create_questions(self, entries: Iterable[corpus.Question], columns: Any = lambda _: {}) -> list[Question]:
        new: dict[str, Question] = {}
        for entry in entries:
            if not self.questions.find(entry.text) and (key := key_of(entry.text)) not in new:
                text = checked_question(entry.text)
                new[key] = Question(character=self.character, text=text, key=key, **columns(entry))
                new[key].uid = self._free_id(entry.id)
        created = self.changes.create(new.values())
        self.questions.extend(created)
        self.outcome.added["question"] += len(created)
        self.outcome.new_questions += [question.text for question in created]
        return created

    def _free_id(self, wanted: str) -> str:
        uid = checked(wanted, "question’s id", 64) if wanted and wanted not in self._ids_given else new_uid()
        self._ids_given.add(uid)
        return uid

    def _questions(self, entries: list[corpus.Question]) -> None:
        # An entry under a former name still brings its variants, but does not undo the merge or rename.
        current = [e for e in entries if (q := self.questions.find(e.text)) is None or q.key == key_of(e.text)]
        topics = ensure_named(self.changes, Topic, (checked(e.topic, "topic") for e in current if e.topic.strip()))
        class_names = (checked(e.response_class, "class", MADE_NAME_LIMIT) for e in current if e.response_class.strip())
        classes = ensure_named(self.changes, ResponseClass, class_names)

        def columns(entry: corpus.Question) -> dict[str, Any]:
            topic, leads_to = topics.get(key_of(entry.topic)), classes.get(key_of(entry.response_class))
            values = {
                "topic_id": topic and topic.pk,
                "response_class_id": leads_to and leads_to.pk,
                "pattern": checked_prose(entry.pattern, "pattern", PATTERN_LIMIT),
            }
            return {name: value for name, value in values.items() if value}

        self._create_questions(current, columns)
        names = {
            "topic_id": dict(self.character.topics.values_list("pk", "name")),
            "response_class_id": dict(self.character.response_classes.values_list("pk", "name")),
        }
        updates = {self.questions[entry.text]: columns(entry) for entry in current}
        for question, values in updates.items():
            for name, after in values.items():
                if (before := getattr(question, name)) != after:
                    shown = [names.get(name, {}).get(value, value) or "" for value in (before, after)]
                    self.outcome.replace(name.removesuffix("_id").replace("_", " "), question.text, *shown)
        self.changes.update_each(updates.items())

    def _lists(self, package: Package) -> None:
        def add(table: Any, noun: str, identity: str, rows: Iterable[Any]) -> None:
            existing = table.objects.filter(question__character=self.character)
            seen, new = set(existing.values_list("question_id", identity)), []
            for row in rows:
                if (pair := (row.question_id, getattr(row, identity))) not in seen:
                    seen.add(pair)
                    new.append(row)
            self.outcome.added[noun] += len(self.changes.create(new))

        def each(texts: Mapping[str, Iterable[str]]) -> list[tuple[int, str]]:
            return [(self.questions[question].pk, text) for question, values in texts.items() for text in values]

        variants = [(self.questions[e.text].pk, checked(v, "variant")) for e in package.questions for v in e.variants]
        accepted = set(each(package.accepted_overlaps))
        wordings = (
            Variant(question_id=pk, text=text, key=key_of(text), overlap_accepted=(pk, text) in accepted)
            for pk, text in variants
        )
        add(Variant, "variant", "key", wordings)
        apart = (Dismissal(question_id=pk, other=self.questions[text]) for pk, text in each(package.kept_apart))
        add(Dismissal, "pair kept apart", "other_id", apart)
        follows = [(pk, self.questions[text].pk) for pk, text in each({e.text: e.follows for e in package.questions})]
        rejoinders = (Rejoinder(question_id=pk, previous_id=previous) for pk, previous in follows)
        add(Rejoinder, "rejoinder", "previous_id", rejoinders)
        checks = (PinnedCheck(question_id=pk, text=checked(t, "check")) for pk, t in each(package.pinned_checks))
        add(PinnedCheck, "pinned check", "text", checks)
        earning = [(self.questions[a], self.questions[e.question]) for e in package.checklist for a in e.alternatives]
        alternatives = (Alternative(question=other, counts_as=item) for other, item in earning if other != item)
        add(Alternative, "checklist alternative", "counts_as_id", alternatives)
        former = (FormerName(question_id=pk, key=key_of(text)) for pk, text in each(package.former_names))
        add(FormerName, "former name", "key", former)
        unknown = [(pk, uid) for pk, uid in each(package.merged_ids) if uid not in self.questions.by_uid]
        merges = self.changes.create(
            Merge(question_id=pk, uid=checked(uid, "question’s id", 64)) for pk, uid in unknown
        )
        self.questions.by_uid |= {row.uid: self.questions.by_id[row.question_id] for row in merges}

    def _checklist(self, package: Package) -> None:
        listed = set(
            ChecklistItem.objects.filter(question__character=self.character).values_list("question", flat=True)
        )
        new = []
        for entry in package.checklist:
            if not (math.isfinite(entry.weight) and entry.weight > 0):
                raise Refusal(f"The checklist weight of {quoted(entry.question)} must be more than 0.")
            if (question := self.questions[entry.question]).pk not in listed:
                listed.add(question.pk)
                new.append(
                    ChecklistItem(
                        question=question,
                        section=one_line(entry.section),
                        weight=entry.weight,
                        critical=entry.critical,
                        why=checked_prose(entry.why, "reason"),
                    )
                )
        self.outcome.added["checklist item"] += len(self.changes.create(new))

    def _concepts(self, entries: list[corpus.Concept]) -> None:
        if not entries:
            return
        rows = {concept.key: concept for concept in self.character.concepts.all()}
        before = {key: value_of(row) for key, row in rows.items()}
        merged, index = dict(before), ConceptIndex(list(before.values()))
        for entry in entries:
            name = checked(one_line(entry.name).removeprefix("~"), "concept’s name")
            old = merged.get(key_of(name), corpus.Concept(name, named=entry.named))
            held = index.expansion(name) if key_of(name) in before else ()
            more = [member for member in entry.members if member.lower() not in held]
            members, exclusions = _joined(old.members, more), _joined(old.exclusions, entry.exclusions)
            merged[key_of(name)] = corpus.Concept(old.name, members, exclusions, old.named)
        unbroken, cycles = break_cycles(list(merged.values()), keeping=before.values())
        self.outcome.notices += [
            f"The concepts go round: {cycle_path(cycle)}. The link from “{cycle[-2]}” to “{cycle[-1]}” is left out."
            for cycle in cycles
        ]
        updates, new = [], []
        for key, concept in zip(merged, unbroken, strict=True):
            values = {"members": list(concept.members), "exclusions": list(concept.exclusions)}
            if key not in rows:
                new.append(Concept(character=self.character, name=concept.name, key=key, named=concept.named, **values))
            elif concept != before[key]:
                updates.append((rows[key], values))
        self.changes.update_each(updates)
        self.outcome.changed["concept"] += len(updates)
        self.outcome.added["concept"] += len(self.changes.create(new))

    def _pairs(self, table: type[Fact] | type[Replacement], noun: str, values: Mapping[str, str]) -> None:
        # A slot takes `pain site` and `pain_site` for one fact.
        identity = name_key if table is Fact else key_of
        rows = {identity(row.name): row for row in table.objects.filter(character=self.character)}
        new = {}
        for name, value in values.items():
            name, value = checked(name, f"{noun}’s name"), checked_prose(value, noun)
            if (row := rows.get(key := identity(name))) is None:
                new[key] = table(character=self.character, name=name, key=key_of(name), value=value)
            elif value and value != row.value:
                self.outcome.replace(noun, name, row.value, value)
                self.changes.update([row], value=value)
        self.outcome.added[noun] += len(self.changes.create(new.values()))

    def _settings(self, package: Package) -> None:
        if package.error_rate is not None and not 0 < package.error_rate < 1:
            raise Refusal(f"The error rate is {package.error_rate}; it must lie between 0 and 1.")
        settings = {
            "description": checked_prose(package.description, "briefing"),
            "error_rate": package.error_rate,
            "retrains_itself": package.retrains_itself,
        }
        for name, value in settings.items():
            if value and value != (before := getattr(self.character, name)):
                self.outcome.replace("setting", name.replace("_", " "), before, value)
                self.changes.update([self.character], **{name: value})


def _joined(members: tuple[str, ...], more: Iterable[str]) -> tuple[str, ...]:
    return (*members, *less(dict.fromkeys(filter(None, map(one_line, more))), members))
