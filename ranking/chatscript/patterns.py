"""The syntax of a ChatScript pattern, and its parser."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn

from ranking.chatscript.tokens import CLOSERS, Token, line_and_column, tokenise, unquote
from ranking.corpus import Concept
from ranking.wordforms import phrase_key

MAX_PATTERN_LENGTH = 20_000
MAX_PATTERN_DEPTH = 30
ANY_LENGTH = 1_000

_GAP = re.compile(r"\*(?:(~?)([0-9]{1,3})(b?))?")
_SENSE = re.compile(r"(?<=\w)~\w+$")
_VARIABLE = re.compile(r"\$(\w+)(?:(\?)|(==?|!=)([^$_%^].*))?")
_PREFIX = re.compile(r"<<|>>|!!|![+-]?(?!=)|'(?!s$)|_(?![0-9])")


class PatternError(ValueError):
    def __init__(self, cause: str, source: str, offset: int) -> None:
        self.cause, self.offset = cause, offset
        self.line, self.column = line_and_column(source, offset)
        super().__init__(f"Line {self.line}, column {self.column}: {cause}")


@dataclass(frozen=True, slots=True)
class Term:
    """A word, a phrase, `~concept` or `part*`. With a leading `'`, only the word as typed, not its canonical form."""

    key: str


@dataclass(frozen=True, slots=True)
class Gap:
    words: int
    exact: bool = False
    both_ways: bool = False


@dataclass(frozen=True, slots=True)
class Mark:
    """Sentence start or end, a question, the current topic, or a test that only the engine can make."""

    kind: Literal["<", ">", "?", "~", "unsupported"]
    source: str = ""


@dataclass(frozen=True, slots=True)
class FactTest:
    """`$name` is set, `$name?` occurs in the sentence, or `$name=value`."""

    name: str
    operator: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Not:
    item: "Node"
    next_only: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    """`(` in order, `[` one of, `{` optionally one of, or `<<` all in any order."""

    kind: str
    items: tuple["Node", ...]


Node = Term | Gap | Mark | FactTest | Not | Group


def parse_pattern(source: str) -> Group:
    """Parse a pattern, with or without its outer parentheses. Raises `PatternError`."""
    if len(source) > MAX_PATTERN_LENGTH:
        raise PatternError(f"A pattern may have {MAX_PATTERN_LENGTH:,} characters at most. Shorten it.", source, 0)
    items = _Parser(source).items(None, 0)
    if len(items) == 1 and isinstance(items[0], Group) and items[0].kind == "(":
        return items[0]
    return Group("(", items)


def _pieces(source: str) -> Iterator[Token]:
    """Tokens, with the operators that may touch a word split off."""
    for token in tokenise(source):
        if token.kind in ("sample", "note"):
            continue
        if token.kind != "word" or token.text.isalnum():
            yield token
            continue
        at = 0
        while prefix := _PREFIX.match(token.text, at):
            kind: Literal["open", "close", "word"] = "word"
            if prefix[0] in ("<<", ">>"):
                kind = "open" if prefix[0] == "<<" else "close"
            yield Token(kind, prefix[0], token.start + at)
            at = prefix.end()
        rest = token.text[at:]
        if word := rest.removesuffix(">>"):
            yield Token("word", word, token.start + at)
        if word != rest:
            yield Token("close", ">>", token.end - 2)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.waiting = list(_pieces(source))[::-1]

    def fail(self, cause: str, token: Token) -> NoReturn:
        raise PatternError(cause, self.source, token.start)

    def items(self, opener: Token | None, depth: int) -> tuple[Node, ...]:
        items = []
        while self.waiting:
            token = self.waiting.pop()
            if token.kind == "word" and opener and opener.text in "[{":
                # People put commas between the options.
                token = token._replace(text=token.text.rstrip(",") or token.text)
            if token.kind != "close":
                items.append(self.item(token, depth))
            elif opener is None:
                self.fail(f"This “{token.text}” closes nothing. Remove it, or add its opening bracket.", token)
            elif token.text != CLOSERS[opener.text]:
                self.fail(f"“{opener.text}” needs “{CLOSERS[opener.text]}” to close it, not “{token.text}”.", token)
            else:
                return tuple(items)
        if opener:
            self.fail(f"This “{opener.text}” is never closed. Add “{CLOSERS[opener.text]}”.", opener)
        return tuple(items)

    def item(self, token: Token, depth: int) -> Node:
        text = token.text
        if depth > MAX_PATTERN_DEPTH:
            self.fail(f"The pattern nests more than {MAX_PATTERN_DEPTH} levels deep. Flatten it.", token)
        if token.kind == "open":
            return Group(text, self.items(token, depth + 1))
        if token.kind == "string":
            return _term(unquote(text), text)
        if text == '"':
            self.fail("This quotation mark is never closed. Add another on the same line.", token)
        if _PREFIX.fullmatch(text):
            if not self.waiting or self.waiting[-1].kind == "close":
                self.fail(f"“{text}” needs a word or a bracket after it.", token)
            return _prefixed(text, self.item(self.waiting.pop(), depth + 1))
        if text[0] == "^" and self.waiting and self.waiting[-1].text == "(":
            self.item(self.waiting.pop(), depth + 1)
            return Mark("unsupported", f"{text}()")
        if text.startswith("*~") and not _GAP.fullmatch(text):
            self.fail(f"“{text}” is no wildcard. Write *~3 for up to three words, with a space after it.", token)
        return _word(text)


def _prefixed(prefix: str, item: Node) -> Node:
    if prefix == "!-":
        return Mark("unsupported", prefix)
    if prefix[0] == "!":
        return Not(item, next_only=prefix == "!!")
    if prefix == "'" and isinstance(item, Term) and item.key[0].isalnum() and not {" ", "*"} & set(item.key):
        return Term(f"'{item.key}")
    return item


def _term(phrase: str, source: str) -> Node:
    return Term(key) if (key := phrase_key(phrase)) else Mark("unsupported", source)


def _word(text: str) -> Node:
    if text.isalnum():
        return _term(text, text)
    if text in ("<", ">", "?", "~"):
        return Mark(text)  # type: ignore[arg-type]
    if text == "\\?":
        return Mark("?")
    if gap := _GAP.fullmatch(text):
        return Gap(int(gap[2]), exact=not gap[1], both_ways=bool(gap[3])) if gap[2] else Gap(ANY_LENGTH)
    if (variable := _VARIABLE.fullmatch(text)) and not variable[1][0].isdigit():
        return FactTest(variable[1].lower(), (variable[2] or variable[3] or "")[:1], variable[4] or "")
    if re.fullmatch(r"~[\w-]+", text):
        return Term(text.lower())
    if re.fullmatch(r"[\w*]*\w[\w*]*", text) and "*" in text:
        return Term(re.sub(r"\*+", "*", text.lower()))
    if re.match(r"[%^@:~*]|\$\D|_[0-9]|\?.|.*[^\\][=<>?]", text):
        return Mark("unsupported", text)
    return _term(without_sense(text), text)


def without_sense(word: str) -> str:
    """`water~n` and `water~1` name one meaning of `water`."""
    return _SENSE.sub("", word)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Not):
        yield from walk(node.item)
    elif isinstance(node, Group):
        for item in node.items:
            yield from walk(item)


def concepts_named(pattern: Node) -> list[str]:
    return list(dict.fromkeys(node.key[1:] for node in walk(pattern) if isinstance(node, Term) and node.key[0] == "~"))


def unsupported_parts(pattern: Node) -> list[str]:
    """The tests that need the running engine. Each counts as false."""
    return [node.source for node in walk(pattern) if isinstance(node, Mark) and node.kind == "unsupported"]


def word_choices(patterns: Iterable[Node]) -> tuple[Concept, ...]:
    """The anonymous concepts: each distinct `[hurt ache sore]` or `{...}` that is not negated."""
    found: dict[tuple[str, ...], None] = {}
    waiting = list(patterns)
    while waiting:
        if isinstance(node := waiting.pop(), Group):
            waiting += node.items
            terms = {item.key.lstrip("'") for item in node.items if isinstance(item, Term) and "*" not in item.key}
            if node.kind in ("[", "{") and len(terms) > 1:
                found[tuple(sorted(terms))] = None
    return tuple(Concept(f"[{'|'.join(members)}]", members, named=False) for members in sorted(found))
