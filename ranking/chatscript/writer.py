"""Writes a character as one `.top` file, which reads back the same."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import count

from ranking.chatscript.amendments import amendments, note_line
from ranking.chatscript.patterns import PatternError, parse_pattern
from ranking.chatscript.project import Project
from ranking.chatscript.reader import read_bot
from ranking.chatscript.tokens import closing_places, spaced, tokenise
from ranking.chatscript.wordings import label_sentence
from ranking.corpus import Concept, Corpus, Question, Response
from ranking.wordforms import phrase_key

HEADING = "# Exported from Bedside."

_MEMBERS_A_LINE = 10
_PLAIN_PHRASE = re.compile(r"[^\W_][\w'. -]*")
_VARIABLE = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_OUTPUT_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[\\\[\](){}\"#$%^~@_=]|(?<!\S)(\w+|\?):(?!\S)")


def write_top(corpus: Corpus) -> str:
    """Everything but the dialogues. What ChatScript cannot express goes in comments, which the engine ignores."""
    corpus = corpus.with_ids({})
    topics = _Topics(corpus)
    concepts = (concept for concept in corpus.concepts if concept.name not in topics.keywords)
    blocks = [
        HEADING,
        "\n".join(f"concept: {_concept_name(concept.name)} {_members(concept)}" for concept in concepts),
        "\n".join(_replacements(corpus.replacements)),
        "\n".join(_facts(corpus.facts)),
        *topics.blocks(),
    ]
    script = "\n\n".join(filter(None, blocks)) + "\n"
    notes = list(amendments(read_bot(Project({"export.top": script})).corpus, corpus))
    return script + "".join(f"\n{line}" for line in notes) + ("\n" if notes else "")


def _name(text: str) -> str:
    """Letters and digits that the engine accepts in a name."""
    plain = unicodedata.normalize("NFKD", text).replace("'", "").encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:80]


def _unique(name: str, taken: set[str]) -> str:
    name = next(one for number in count(1) if (one := name if number == 1 else f"{name}_{number}") not in taken)
    taken.add(name)
    return name


def _concept_name(name: str) -> str:
    return f"~{name if re.fullmatch(r'[A-Za-z0-9_-]+', name) else _name(name) or 'concept'}"


def _phrase(text: str) -> str:
    if text.startswith("~"):
        return _concept_name(text[1:])
    text = " ".join((text if _PLAIN_PHRASE.fullmatch(text) else " ".join(re.findall(r"\w+", text))).split())
    return text if text.isalnum() or not text else f'"{text}"'


def _members(concept: Concept) -> str:
    exclusions = (f"!{phrase}" for phrase in map(_phrase, concept.exclusions) if phrase)
    members = [*filter(None, map(_phrase, concept.members)), *exclusions]
    lines = (" ".join(members[at : at + _MEMBERS_A_LINE]) for at in range(0, len(members), _MEMBERS_A_LINE))
    return "(" + "\n    ".join(lines) + ")"


def _replacements(replacements: Mapping[str, str]) -> Iterator[str]:
    for old, new in replacements.items():
        if _PLAIN_PHRASE.fullmatch(old) and _PLAIN_PHRASE.fullmatch(new):
            yield f"replace: {_phrase(old)} {'+'.join(new.split())}"


def _facts(facts: Mapping[str, str]) -> Iterator[str]:
    if facts:
        yield "outputmacro: character()\n    $cs_botid = 1"
    for name, value in facts.items():
        if _VARIABLE.fullmatch(name):
            yield f"    ${name} = {_phrase(value) or 'null'}"


def _pattern(question: Question) -> str:
    """A rule must have a pattern, so a question with none that is usable gets its own words."""
    tokens = [token for token in tokenise(question.pattern) if token.kind not in ("sample", "note")]
    try:
        parse_pattern(question.pattern)
    except PatternError:
        tokens = []
    pattern = spaced(tokens)
    if (
        not tokens
        or "\n" in pattern
        or [token.text for token in tokenise(f"({pattern})")[1:-1]] != [t.text for t in tokens]
    ):
        return f"(< {' '.join(word for word in phrase_key(question.text).split()[:100] if word.isalnum())} >)"
    return pattern if tokens[0].text == "(" and closing_places(tokens).get(0) == len(tokens) - 1 else f"({pattern})"


def _speech(response: Response) -> str:
    def piece(found: re.Match[str]) -> str:
        if found[2]:
            return f"{found[2]}\\:"
        if found[1] is None:
            return f"\\{found[0][0]}"
        return f"${found[1]}" if _VARIABLE.fullmatch(found[1]) else _name(found[1])

    tags = [f"\\[ {_name(tag)} \\]" for tag in response.tags]
    return " ".join([*tags, *_OUTPUT_PIECE.sub(piece, response.text).split()])


class _Topics:
    def __init__(self, corpus: Corpus) -> None:
        self.questions = {question.text: question for question in corpus.questions}
        labels: set[str] = set()
        self.labels = {text: _unique(_label(text), labels) for text in self.questions}
        topics = dict.fromkeys(question.topic for question in corpus.questions)
        # Topics and concepts share one set of names, so a concept named as a topic is written as its keywords.
        plain = {_name(topic).lower() for topic in topics}
        self.keywords = {one.name: _members(one) for one in corpus.concepts if one.name in plain and one.members}
        names = {_concept_name(one.name)[1:].lower() for one in corpus.concepts if one.name not in self.keywords}
        self.topics = {topic: _unique(_name(topic).lower() or "questions", names) for topic in topics}
        self.responses: dict[str, list[Response]] = {}
        for response in corpus.responses:
            self.responses.setdefault(response.response_class, []).append(response)
        self.owners = {question.response_class: question for question in reversed(corpus.questions)}
        self.owners |= {text: one for text, one in self.questions.items() if one.response_class == text}

    def blocks(self) -> Iterator[str]:
        responders: dict[str, list[Question]] = {topic: [] for topic in self.topics}
        rejoinders: dict[str, list[Question]] = {}
        for question in self.questions.values():
            parent = self.questions.get(question.follows[0]) if len(question.follows) == 1 else None
            if parent and not parent.follows and parent.topic == question.topic:
                rejoinders.setdefault(parent.text, []).append(question)
            else:
                responders[question.topic].append(question)
        for topic, questions in responders.items():
            yield f"topic: ~{self.topics[topic]} keep repeat {self.keywords.get(self.topics[topic], '()')}"
            for question in questions:
                below = [f"    {line}" for one in rejoinders.get(question.text, ()) for line in self.rule(one, "a")]
                yield "\n".join([*self.rule(question, "u"), *below])

    def address(self, question: Question) -> str:
        return f"~{self.topics[question.topic]}.{self.labels[question.text]}"

    def rule(self, question: Question, kind: str) -> Iterator[str]:
        label, owner = self.labels[question.text], self.owners[question.response_class]
        responses = self.responses.get(question.response_class, []) if question.response_class else []
        note = {} if label_sentence(label) == question.text else {"question": question.text}
        if owner is question and question.response_class not in ("", question.text if responses else ""):
            note["class"] = question.response_class
        if note:
            yield note_line(note)
        yield from (f"#! {' '.join(variant.split())}" for variant in question.variants)
        earlier = [self.questions[text] for text in question.follows if kind == "u" and text in self.questions]
        output = [f"^incontext({self.address(one)})" for one in earlier[:1]]
        if owner is not question and question.response_class:
            output.append(f"^reuse({self.address(owner)})")
        else:
            output += [f"[{_speech(one)}]" if len(responses) > 1 else _speech(one) for one in responses]
        yield " ".join([f"{kind}: {label} {_pattern(question)}", *output])


def _label(text: str) -> str:
    name = _name(text).upper()
    return name if name[:1].isalpha() else f"QUESTION_{name}".rstrip("_")
