"""The statements of one `.top` or `.tbl` file. A bad construct is reported, and parsing goes on with the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ranking.chatscript.notices import Notice, Source, quoted
from ranking.chatscript.tokens import Token, closing_places, tokenise

_KEYWORD = re.compile(
    r"(concept|topic|table|(?:table|output|pattern|dual)macro|replace|bot|canon|query|plan|describe|rename"
    r"|ignorespell|prefermixed|word|language):",
    re.IGNORECASE,
)
_RULE = re.compile(r"[a-u?]:", re.IGNORECASE)
GAMBITS = ("t", "r")
_RESPONDERS = ("u", "s", "?")


@dataclass(frozen=True, slots=True)
class Statement:
    """`keyword: name flags (arguments) body`. Which parts there are depends on the keyword."""

    source: Source
    start: int
    keyword: str
    name: str
    flags: tuple[str, ...]
    arguments: Sequence[Token]
    body: Sequence[Token]
    bots: frozenset[str] = frozenset()
    """Whose it is, by `bot:` lines and `bot=` flags. Empty if it is for all."""

    def rows(self) -> list[list[Token]]:
        """The body, line by line."""
        code = (token for token in self.body if token.kind not in ("sample", "note"))
        return [list(row) for _, row in groupby(code, lambda token: self.source.line(token.start))]


@dataclass(eq=False, slots=True)
class Rule:
    topic: Statement
    start: int
    kind: str
    label: str
    pattern: Sequence[Token]
    output: Sequence[Token]
    comments: Sequence[Token]
    """The samples and notes above it."""
    parent: "Rule | None" = None


@dataclass(slots=True)
class ParsedFile:
    statements: list[Statement] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    notes: list[Token] = field(default_factory=list)


def _split(source: Source, tokens: Sequence[Token], opener: re.Pattern[str]) -> Iterator[Sequence[Token]]:
    """Cut before each opener. Inside brackets it must begin a line, so that a lost bracket costs one statement."""
    start = depth = 0
    for at, token in enumerate(tokens):
        if token.kind == "open":
            depth += 1
        elif token.kind == "close":
            depth = max(depth - 1, 0)
        elif token.text[-1] == ":" and opener.fullmatch(token.text):
            if depth and source.text.find("\n", tokens[at - 1].end, token.start) < 0:
                continue
            yield tokens[start:at]
            start, depth = at, 0
    yield tokens[start:]


def bot_names(words: Sequence[str]) -> frozenset[str]:
    """The names on a `bot:` line, in lower case. Its number is the engine's own business."""
    return frozenset(name.lower() for name in re.findall(r"[\w.-]+", " ".join(words)) if not name.isdigit())


def parse_script(source: Source) -> ParsedFile:
    tokens = tokenise(source.text)
    script = ParsedFile(notes=[token for token in tokens if token.kind == "note"])
    for block in re.finditer(r"(?im)^##<<(?!english\b)(\w+)", source.text):
        cause = f"This block is built only for {quoted(block[1])}, and is left out."
        script.notices.append(source.notice(block.start(), "script", cause))
    before, *parts = _split(source, tokens, _KEYWORD)
    _report_stray(source, before, script.notices)
    bots: frozenset[str] = frozenset()
    for head, *rest in parts:
        keyword = head.text[:-1].lower()
        if keyword in ("bot", "replace"):
            line = [token for token in rest if source.line(token.start) == source.line(rest[0].start)]
            _report_stray(source, rest[len(line) :], script.notices)
            if keyword == "bot":
                bots = bot_names([token.text for token in line])
            else:
                script.statements.append(Statement(source, head.start, keyword, "", (), line, (), bots))
        elif keyword in ("concept", "topic", "table") or keyword.endswith("macro"):
            if statement := _declaration(source, head, rest, bots, script.notices):
                script.statements.append(statement)
        else:
            cause = f"Bedside has nothing like {quoted(head.text)}, so this statement is left out."
            script.notices.append(source.notice(head.start, "script", cause))
    return script


def _report_stray(source: Source, tokens: Sequence[Token], notices: list[Notice]) -> None:
    if stray := [token for token in tokens if token.kind != "note"]:
        cause = f"{quoted(source.text[stray[0].start : stray[-1].end])} belongs to no topic or rule, and is left out."
        notices.append(source.notice(stray[0].start, "syntax", cause))


def _declaration(
    source: Source, head: Token, rest: Sequence[Token], bots: frozenset[str], notices: list[Notice]
) -> Statement | None:
    keyword = head.text[:-1].lower()
    if not rest or rest[0].kind != "word" or (keyword in ("concept", "topic") and rest[0].text.strip("~") == ""):
        notices.append(source.notice(head.start, "syntax", f"{quoted(head.text)} needs a name. It is left out."))
        return None
    # A topic may have no list of keywords, and a macro no arguments.
    end = next((at for at, token in enumerate(rest) if token.kind == "open" or _RULE.fullmatch(token.text)), len(rest))
    opens = end < len(rest) and rest[end].kind == "open"
    if keyword.endswith("macro") and not (opens and source.line(rest[end].start) == source.line(rest[0].start)):
        end, opens = 1, False
    flags = tuple(token.text.lower() for token in rest[1:end] if token.kind in ("word", "string"))
    arguments: Sequence[Token] = ()
    body = rest[end:]
    if opens:
        close = next(
            (at for at, token in enumerate(body) if token.kind == "close" or _starts_rule(keyword, token)), None
        )
        if close is None or body[close].kind != "close":
            cause = f"The list of {quoted(rest[0].text)} is never closed. It is read up to what comes next."
            notices.append(source.notice(body[0].start, "syntax", cause))
            arguments, body = body[1:close], body[close:] if close else ()
        else:
            arguments, body = body[1:close], body[close + 1 :]
    if keyword == "concept":
        _report_stray(source, body, notices)
    if restricted := re.search(r'\bbot ?= ?("[^"]*"|\S+)', " ".join(flags)):
        bots = bot_names([restricted[1]]) - {"all"}
    return Statement(source, head.start, keyword, rest[0].text.lstrip("~^"), flags, arguments, body, bots)


def _starts_rule(keyword: str, token: Token) -> bool:
    return keyword == "topic" and bool(_RULE.fullmatch(token.text))


def parse_rules(topic: Statement, notices: list[Notice]) -> list[Rule]:
    source = topic.source
    before, *parts = _split(source, topic.body, _RULE)
    comments = [token for token in before if token.kind in ("sample", "note")]
    _report_stray(source, [token for token in before if token.kind != "sample"], notices)
    rules: list[Rule] = []
    above: list[Rule | None] = []
    for head, *rest in parts:
        kind = head.text[0].lower()
        depth = 0 if kind in (*GAMBITS, *_RESPONDERS) else ord(kind) - ord("a") + 1
        code = [token for token in rest if token.kind not in ("sample", "note")]
        rule = _rule(topic, head, code, comments, notices)
        above = above[:depth]
        if rule and depth:
            rule.parent = above[-1] if above else None
            if rule.parent is None:
                notices.append(source.notice(head.start, "rule", "This rejoinder has no rule above it to follow."))
        rules += [rule] if rule else []
        above.append(rule)
        comments = [token for token in rest if token.kind in ("sample", "note")]
    notices += [
        source.notice(token.start, "sample", "This sample has no rule below it, and is left out.")
        for token in comments
        if token.kind == "sample"
    ]
    return rules


def _rule(
    topic: Statement, head: Token, code: list[Token], comments: list[Token], notices: list[Notice]
) -> Rule | None:
    kind = head.text[0].lower()
    labelled = len(code) > 1 and code[0].kind == "word" and code[1].text == "(" and code[0].text[0] not in "^$"
    label, code = (code[0].text, code[1:]) if labelled else ("", code)
    close = closing_places(code).get(0) if code and code[0].text == "(" else None
    if close is not None:
        return Rule(topic, head.start, kind, label, code[: close + 1], code[close + 1 :], comments)
    if kind in GAMBITS:
        return Rule(topic, head.start, kind, label, (), code, comments)
    fault = "has a bracket that is never closed" if code and code[0].text == "(" else "has no pattern in parentheses"
    cause = f"The rule {f'{quoted(label)} ' if label else ''}{fault}, and is left out."
    notices.append(topic.source.notice(head.start, "syntax", cause))
    return None
