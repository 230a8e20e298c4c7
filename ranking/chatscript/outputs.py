"""Reads what a rule's output says and points to. Nothing in it is run."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from ranking.chatscript.notices import Notice, NoticeKind, quoted
from ranking.chatscript.script import Rule
from ranking.chatscript.tokens import Token, closing_places, quoted_text, spaced, unquote

MAX_TEXTS = 50
MAX_OUTPUT_DEPTH = 30
MAX_TEXT_LENGTH = 20_000

_PRINTS = frozenset({"print", "preprint", "insertprint", "postprintbefore", "postprintafter"})
_ALWAYS_SO = frozenset({"keep", "repeat"})
_ENGINE_CALLS = frozenset(
    """addcontext addtopic analyze createfact disable enable end eval fail gambit incontext input join log loop mark
    next nofail noerase norejoinder notnull original pick poptopic pos query refine rejoinder reset respond retry return
    reuse sequence setrejoinder system unmark jsonopen popen tcpopen""".split()  # noqa: SIM905
).union(_PRINTS, _ALWAYS_SO)
_ASSIGNS = re.compile(r"[-+*/|&^%]?=")
_OPERATOR = re.compile(r"[-+*/|&^%]|<<|>>")
_VARIABLE = re.compile(r"\^?[$@%]\S+|_[0-9]+")


@dataclass(slots=True)
class Output:
    texts: list[str] = field(default_factory=list)
    """One for each random choice, still in the script's notation."""
    looks_up: bool = False
    """Whether it looks its label up in the bot's table, with `texts` as the default."""
    reuses: str = ""
    follows: list[str] = field(default_factory=list)
    refines: bool = False
    notices: list[Notice] = field(default_factory=list)


def read_output(rule: Rule, macros: Container[str]) -> Output:
    reader = _Reader(rule, macros)
    texts = [text.strip() for text in reader.texts(0, len(rule.output), 0) if text.strip()]
    if reader.output.looks_up and any(map(str.isalnum, "".join(texts))):
        reader.report(0, "answer", f"{quoted(texts[0])} stands beside an answer that is looked up, and is left out.")
    reader.output.texts = reader.default if reader.output.looks_up else texts
    return reader.output


class _Reader:
    def __init__(self, rule: Rule, macros: Container[str]) -> None:
        self.source, self.tokens, self.macros = rule.topic.source, rule.output, macros
        self.closes = closing_places(self.tokens)
        self.output = Output()
        self.default: list[str] = []
        self.variables: dict[str, list[str]] = {}

    def report(self, at: int, kind: NoticeKind, cause: str) -> None:
        self.output.notices.append(self.source.notice(self.tokens[at].start, kind, cause))

    def text_at(self, at: int) -> str:
        return self.tokens[at].text if at < len(self.tokens) else ""

    def texts(self, at: int, end: int, depth: int) -> list[str]:
        if depth > MAX_OUTPUT_DEPTH:
            self.report(at, "syntax", f"This output nests more than {MAX_OUTPUT_DEPTH} deep. The rest is left out.")
            return [""]
        texts: list[list[str]] = [[]]
        length = 0
        while at < end:
            gap = " " if at and self.tokens[at].start > self.tokens[at - 1].end else ""
            options, after = self.piece(at, depth)
            length += max(map(len, options)) + len(gap) * any(options)
            if length > MAX_TEXT_LENGTH:
                self.report(at, "answer", f"This answer passes {MAX_TEXT_LENGTH:,} characters. The rest is left out.")
                break
            if len(options) == 1:
                for text in texts:
                    text.append(gap + options[0])
            else:
                if len(texts) * len(options) > MAX_TEXTS:
                    self.report(
                        at, "answer", f"These random choices make more than {MAX_TEXTS} texts. The rest are left out."
                    )
                texts = [["".join(text), gap + option] for text in texts for option in options[:MAX_TEXTS]][:MAX_TEXTS]
            at = after
        return ["".join(text) for text in texts]

    def piece(self, at: int, depth: int) -> tuple[list[str], int]:
        """What the construct at this token may say, and where the next one starts."""
        token = self.tokens[at]
        if token.text == "[" and at in self.closes:
            options = []
            while self.text_at(at) == "[" and at in self.closes:
                options += self.choice(at + 1, self.closes[at], depth)
                at = self.closes[at] + 1
            return options, at
        if token.text.lower().lstrip("^") in ("if", "loop") and (after := self.block_end(at)):
            self.report(at, "script", f"{quoted(token.text)} is script, so it and what it would say are left out.")
            return [""], after
        if _VARIABLE.fullmatch(token.text) and _ASSIGNS.fullmatch(self.text_at(at + 1)):
            return [""], self.assignment(at, depth)
        if self.is_call(at):
            return self.call(at, depth), self.closes[at + 1] + 1
        if token.text in self.variables:
            return self.variables[token.text], at + 1
        return [unquote(token.text) if token.text.startswith('^"') else token.text], at + 1

    def choice(self, at: int, end: int, depth: int) -> list[str]:
        if re.fullmatch(r"[a-q]:|!?\$\S+", self.text_at(at)) and at + 1 < end and self.text_at(at)[0] != "$":
            self.report(at, "script", f"The mark {quoted(self.text_at(at))} on this random choice is left out.")
            at += 1
        return self.texts(at, end, depth + 1)

    def block_end(self, at: int) -> int:
        """The end of `if (…) {…} else if (…) {…} else {…}`, or 0 if this is only the word."""
        end = 0
        while True:
            at += 1
            if self.text_at(at) == "(" and at in self.closes:
                at = self.closes[at] + 1
            if self.text_at(at) != "{" or at not in self.closes:
                return end
            end = at = self.closes[at] + 1
            if self.text_at(at).lower() != "else":
                return end
            at += self.text_at(at + 1).lower().lstrip("^") == "if"

    def is_call(self, at: int) -> bool:
        token = self.tokens[at]
        if token.kind != "word" or self.text_at(at + 1) != "(" or at + 1 not in self.closes:
            return False
        return token.text[0] == "^" or token.text.lower() in _ENGINE_CALLS or token.text.lower() in self.macros

    def assignment(self, start: int, depth: int) -> int:
        at = start + 2
        if at < len(self.tokens) and self.is_call(at) and self.text_at(at).lower().lstrip("^") in _PRINTS:
            self.variables[self.text_at(start)] = self.call(at, depth)
            # The engine's examples end such a line with a full stop, which is not part of what is said.
            return self.closes[at + 1] + 1 + (self.text_at(self.closes[at + 1] + 1) == ".")
        while at < len(self.tokens):
            at = self.closes[at + 1] + 1 if self.is_call(at) else self.closes.get(at, at) + 1
            if not _OPERATOR.fullmatch(self.text_at(at)):
                break
            at += 1
        self.report(start, "script", f"Setting {quoted(self.text_at(start))} is script, and is left out.")
        return at

    def call(self, at: int, depth: int) -> list[str]:
        name, start, end = self.text_at(at).lower().lstrip("^"), at + 2, self.closes[at + 1]
        arguments: Sequence[Token] = self.tokens[start:end]
        if name in _PRINTS:
            start += bool(re.match(r"#?(OUTPUT|RESPONSE)_", self.text_at(start)))
            if end - start == 1 and self.tokens[start].kind == "string":
                return [unquote(self.text_at(start))]
            return self.texts(start, end, depth + 1)
        if name == "reuse" and arguments and not self.output.reuses:
            self.output.reuses = arguments[0].text
        elif name == "incontext" and arguments:
            self.output.follows.append(arguments[0].text)
        elif name in ("refine", "sequence"):
            self.output.refines = True
        elif name not in _ENGINE_CALLS and (default := self.default_text(arguments)):
            self.output.looks_up, self.default = True, default
        elif name not in _ALWAYS_SO:
            self.report(at, "script", f"{quoted(spaced(self.tokens[at : end + 1]))} is script, and is left out.")
        return [""]

    def default_text(self, arguments: Sequence[Token]) -> list[str]:
        """A call to the bot's own macro with one text is a look-up, whatever the macro is named."""
        if len(arguments) == 1 and arguments[0].text in self.variables:
            return self.variables[arguments[0].text]
        if arguments and (arguments[0].kind == "string" or arguments[0].text == '"'):
            return [quoted_text(arguments)]
        return []
