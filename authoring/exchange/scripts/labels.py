"""Parts "Label: words" into its label and its words, in the many ways that people write that."""

import re

from authoring.exchange.scripts.inline import plain, unquoted

LABEL_WORDS = 12
DASHED_LABEL_WORDS = 5

QUESTION = re.compile(
    r"(?:what|when|where|why|who|which|how|do|does|did|are|is|was|were|have|has|can|could|would|any)\b[^?]{2,200}\?",
    re.IGNORECASE,
)
_BOLD = re.compile(r"(\*\*|__)(.+?)\1(\s*(?::|[–—-](?=\s))?)\s*(.+)")
_BEFORE_QUOTE = re.compile(r"([^\"“”]{1,200}?)\s*(?::|\s[–—-]{1,2}|[–—])\s*([\"“‘'].*)")
_COLON = re.compile(r"([^:]{1,200}?)\s*:(?!//)(?:\s+|(?<=[^\W\d]:))(.+)")
_SECOND_COLON = re.compile(r"([a-z][a-z ,/]{1,30}|\w+): ([A-Z].*)")
_DASH = re.compile(r"(.{1,80}?)(?:\s+(?:[–—=→]|--?)\s+|(?<=[A-Za-z])[–-]\s+(?=[A-Z]))(.+)")
_SPOKEN = re.compile(r"(?<![/(\w])I(?:['’]\w+| [a-z])|^(?:My|It|There|We|Well|Yes|No,)\b|[.!]\s+[A-Z]\w* \w+ \w")
_NARRATED = re.compile(r"^(?:You|He|She|They)\b|^Your .*\b(?:is|was|has|had|are)\b")
_NEXT_LABEL = re.compile(r"(?:\s{2,}|\t|\s\|\s|[;,.]\s)(?=(?:\*\*)?[A-Z][A-Za-z/]*(?: [A-Za-z]+){0,2}:(?:\*\*)?\s)")


def split_label(markdown: str) -> tuple[str, str]:
    """The label, which may be empty, and the rest, both as plain text."""
    bold = _BOLD.fullmatch(markdown)
    if bold and (bold[3].strip() or bold[2].rstrip()[-1:] in ":?" or not bold[4][0].islower()):
        label = plain(bold[2]).rstrip(" :–—-")
        if label and not _SPOKEN.search(label) and (bold[3].strip() or label[0] not in '"“'):
            return label, plain(bold[4])
    text = plain(markdown)
    if (asked := re.fullmatch(r"[\"“]([^\"”]+\?)[\"”]\s*[:–—-]?\s+(.+)", text)) and QUESTION.fullmatch(asked[1]):
        return asked[1], asked[2]
    if unquoted(text) is not None:
        return "", text
    if (found := _BEFORE_QUOTE.fullmatch(text)) and unquoted(found[2]) is not None and " I " not in f" {found[1]}":
        return found[1], found[2]
    if (found := _COLON.fullmatch(text)) and _is_label(found[1], LABEL_WORDS):
        more = _SECOND_COLON.fullmatch(found[2])
        return (f"{found[1]}: {more[1]}", more[2]) if more else (found[1], found[2])
    if (
        (asked := QUESTION.match(text))
        and not _SPOKEN.search(asked[0])
        and (rest := text[asked.end() :].strip(" –—-:"))
    ):
        return asked[0], rest
    if (found := _DASH.fullmatch(text)) and _is_label(found[1], DASHED_LABEL_WORDS):
        return found[1], found[2]
    return "", text


def has_label(markdown: str) -> bool:
    return bool(split_label(markdown)[0])


def split_fields(markdown: str) -> list[str]:
    """ "Name: Jo Li   Age: 54" is two fields."""
    if _SPOKEN.search(plain(markdown).partition(":")[2].strip()) or re.search('["“]', markdown):
        return [markdown]
    first, *others = _NEXT_LABEL.split(markdown)
    return [first, *others] if others and has_label(first) else [markdown]


def _is_label(text: str, most_words: int) -> bool:
    unmarked = re.sub(r"\([^()]*\)", "", text)
    return (
        0 < len(unmarked.split() or text.split()) <= most_words
        and text.count("(") == text.count(")")
        and text.count("[") == text.count("]")
        and not _SPOKEN.search(unmarked)
        and not _NARRATED.search(unmarked)
    )
