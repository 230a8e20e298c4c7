"""Reads Rasa YAML: intents, responses, synonyms and lookup tables. Rules and stories say which reply is whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from authoring.base.errors import Refusal
from authoring.base.wording import counted, key_of, quoted
from authoring.exchange.files import MEGABYTE, File
from authoring.exchange.formats.intents import Collector, mappings, readable, text_of
from authoring.exchange.package import Package, Reading
from ranking.corpus import FALLBACK_CLASS, Condition, Response

SIZE_LIMIT = 10 * MEGABYTE
FALLBACK_INTENT = "nlu_fallback"
# [words](entity), [words]{"entity": …} and [words][{"entity": …}, …]. Other brackets are text.
MARKUP = re.compile(r"\[([^\[\]]+)\](?:\([^()\s:]+(?::[^()]+)?\)|\{\s*\"[^{}]*\}|\[\s*\{[^\[\]]*\}\s*\])")
_SECTION = re.compile(r"(?:^|\r)[\"']?(nlu|responses|intents|rules|stories|slots)[\"']?\s*:", re.MULTILINE)

Document = tuple[str, dict[str, Any]]


def read(files: list[File]) -> list[Reading]:
    found = [file for file in files if file.suffix in (".yml", ".yaml") and _SECTION.search(file.text)]
    if not found:
        return []
    collector = Collector(Reading(found[0].path if len(found) == 1 else "the Rasa project", Package()))
    documents = []
    for file in found:
        files.remove(file)
        if not file.chosen and PurePosixPath(file.path).name.startswith("test_"):
            collector.note(file.path, "this is test data, and was left out")
        else:
            documents.append((file.path, _parse(file)))
    for place, document in documents:
        for entry in mappings(document.get("nlu")):
            _read_nlu(collector, entry, place)
    for _, document in documents:
        _read_domain(collector, document)
    _link(collector, _responses(collector, documents), documents)
    return [collector.finish()]


def _parse(file: File) -> dict[str, Any]:
    from ruamel.yaml import YAML, YAMLError

    if len(file.data) > SIZE_LIMIT:
        raise Refusal(f"{file.path} is over {SIZE_LIMIT // MEGABYTE} MB, the limit for YAML. Split it.")
    try:
        # The base loader leaves every scalar as text, so `yes` and `007` stay as they were typed.
        document = YAML(typ="base", pure=True).load(re.sub("\r\n?", "\n", file.text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise Refusal(f"{file.path}{place}: this is not valid YAML ({getattr(error, 'problem', error)}).") from None
    except RecursionError:
        raise Refusal(f"{file.path} is nested too deeply to be Rasa’s data.") from None
    return document if isinstance(document, dict) else {}


def _examples(entry: dict[str, Any]) -> Iterator[str]:
    examples = entry.get("examples")
    if isinstance(examples, list):
        yield from (text_of(each.get("text") if isinstance(each, dict) else each) for each in examples)
    else:
        yield from (
            line.strip().removeprefix("-") for line in text_of(examples).splitlines() if line.strip()[:1] != "#"
        )


def _metadata(entry: dict[str, Any]) -> dict[str, Any]:
    """Bedside's own export keeps there what Rasa has no place for."""
    return next(iter(mappings([entry.get("metadata")])), {})


def _read_nlu(collector: Collector, entry: dict[str, Any], place: str) -> None:
    if intent := text_of(entry.get("intent")):
        metadata = _metadata(entry)
        topic, _, name = intent.rpartition("/")
        text = text_of(metadata.get("question"))
        collector.question(intent, text or readable(name or intent), text_of(metadata.get("topic")) or readable(topic))
        collector.change(intent, response_class=text and text_of(metadata.get("class")))
        verbatim = metadata["verbatim"] if isinstance(metadata.get("verbatim"), list) else []
        examples = (each.strip() for each in _examples(entry) if key_of(each) != key_of(text))
        collector.add_variants(intent, (e if e in verbatim else MARKUP.sub(r"\1", e) for e in examples), place)
    elif synonym := text_of(entry.get("synonym")):
        collector.add_concept(synonym, [synonym, *_examples(entry)])
    elif lookup := text_of(entry.get("lookup")):
        collector.add_concept(lookup, _examples(entry))
    elif regex := text_of(entry.get("regex")):
        collector.note(place, f"the regular expression {quoted(regex)} has no counterpart, and was left out")
    else:
        collector.note(place, "an entry under “nlu” names no intent, synonym or lookup table, and was left out")


def _read_domain(collector: Collector, document: dict[str, Any]) -> None:
    retrieval = {intent.partition("/")[0] for intent in collector.questions if "/" in intent}
    listed = document.get("intents")
    for entry in listed if isinstance(listed, list) else []:
        intent = text_of(next(iter(entry), "") if isinstance(entry, dict) else entry)
        if intent and intent not in retrieval and intent != FALLBACK_INTENT:
            collector.question(intent, readable(intent))
    for slots in mappings([document.get("slots")]):
        for name, slot in slots.items():
            if isinstance(slot, dict) and text_of(slot.get("initial_value")) not in ("", "null", "~"):
                collector.reading.package.facts[str(name)] = slot["initial_value"]


def _responses(collector: Collector, documents: list[Document]) -> dict[str, list[Response]]:
    responses = {}
    for place, document in documents:
        lost: Counter[str] = Counter()
        for name, variations in next(iter(mappings([document.get("responses")])), {}).items():
            general = [each for each in mappings(variations) if "channel" not in each] or mappings(variations)
            lost.update(key for each in mappings(variations) for key in each if not _is_read(each, key))
            responses[str(name)] = [
                Response(
                    text_of(_metadata(each).get("response")),
                    "",
                    each["text"],
                    conditions=tuple(map(_condition, mappings(each.get("condition")))),
                )
                for each in general
                if text_of(each.get("text")).strip()
            ]
        for key, count in lost.items():
            collector.note(place, f"{quoted(str(key))} was left out of {counted(count, 'response')}")
    return {name: replies for name, replies in responses.items() if replies}


def _is_read(variation: dict[str, Any], key: str) -> bool:
    return key in ("text", "condition") or (key == "metadata" and _metadata(variation).keys() == {"response"})


def _condition(entry: dict[str, Any]) -> Condition:
    return Condition("fact", text_of(entry.get("name")), text_of(entry.get("value")))


def _replies_after(documents: list[Document], section: str) -> dict[str, Counter[tuple[str, ...]]]:
    """How often each run of actions follows each intent. A rule that holds only in some state says nothing."""
    runs: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for _, document in documents:
        for story in mappings(document.get(section)):
            steps = [] if story.get("condition") else mappings(story.get("steps"))
            for position, step in enumerate(steps):
                following = takewhile(
                    lambda later: not later.keys() & {"intent", "or"}, steps[position + 1 : position + 20]
                )
                actions = tuple(text_of(later["action"]) for later in following if "action" in later)
                for option in mappings(step.get("or")) or [step]:
                    if actions and text_of(option.get("intent")):
                        runs[option["intent"]][actions] += 1
    return runs


def _link(collector: Collector, responses: dict[str, list[Response]], documents: list[Document]) -> None:
    """An intent leads to what its rule says, or else to the response named after it, or to what most stories say."""
    rules, stories = _replies_after(documents, "rules"), _replies_after(documents, "stories")

    def usual(runs: Counter[tuple[str, ...]]) -> tuple[str, ...]:
        agreed = [run for run, count in runs.most_common(1) if 2 * count > runs.total()]
        return tuple(action for run in agreed for action in run if action in responses)

    def said_after(intent: str) -> tuple[str, ...]:
        namesake = (f"utter_{intent}",) if f"utter_{intent}" in responses else ()
        return usual(rules[intent]) or namesake or usual(stories[intent])

    classes: dict[str, tuple[str, ...]] = {FALLBACK_CLASS: said_after(FALLBACK_INTENT) or said_after("default")}
    for intent, question in list(collector.questions.items()):
        if run := said_after(intent):
            name = question.text if run == (f"utter_{intent}",) else " + ".join(run)
            if question.response_class and classes.get(question.response_class, run) == run:
                name = question.response_class
            collector.change(intent, response_class=name)
            classes[name] = run
        else:
            collector.note(collector.reading.source, f"no one response follows {quoted(intent)}, so it has no answer")
    runs = [run for intent in collector.questions for run in (*rules[intent], *stories[intent])]
    for action in dict.fromkeys(
        action for run in runs for action in run if action not in (*responses, "action_listen")
    ):
        collector.note(
            collector.reading.source,
            f"the action {quoted(action)} has no text, and was left out with whatever it would say",
        )
    used = {action for run in classes.values() for action in run}
    for name, run in (classes | {action: (action,) for action in responses if action not in used}).items():
        rest = [responses[action][0].text for action in run[1:]]
        replies = responses[run[0]] if run else []
        collector.add_responses(name, (replace(each, text="\n".join([each.text, *rest])) for each in replies))
