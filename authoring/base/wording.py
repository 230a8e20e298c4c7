"""How typed text is tidied, compared and limited."""

import re
import unicodedata
from collections.abc import Iterable

from authoring.base.errors import Refusal

NAME_LIMIT = 200
WORDING_LIMIT = 600
MADE_NAME_LIMIT = WORDING_LIMIT + 50  # Classes and responses are named after their question, with a number.
TURN_LIMIT = 2_000
ANSWER_LIMIT = 10_000
ENDINGS = ("", "?", ".", "!", " ?")
OUT_OF_SCOPE = "(out of scope)"

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")
_ITEM = re.compile(r'[ \t]*(?:"([^"\n]+)"[ \t]*(?![^,;\r\n])|([^,;\t\r\n]+))')


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def key_of(text: str) -> str:
    """Texts that differ only in case, spacing or the curl of an apostrophe have one key."""
    return one_line(text).casefold().replace("’", "'")


def less(texts: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """The texts that are not among the others, by key."""
    known = set(map(key_of, others))
    return tuple(text for text in texts if key_of(text) not in known)


def bare(key: str) -> str:
    return key.rstrip("?.! ")


def split_list(text: str) -> list[str]:
    """Items between commas, semicolons or line ends. An item with a comma in it goes in quotation marks."""
    return list(dict.fromkeys(item for parts in _ITEM.findall(text) if (item := one_line("".join(parts)))))


def join_list(items: Iterable[str]) -> str:
    return ", ".join(f'"{item}"' if re.search("[,;]", item) else item for item in items)


def checked(text: str, what: str, limit: int = WORDING_LIMIT) -> str:
    """The text on one line, refused if it is empty or too long."""
    text = one_line(text)
    if not text:
        raise Refusal(f"The {what} is empty.")
    return _within(text, what, limit)


def checked_question(text: str) -> str:
    if key_of(text) == OUT_OF_SCOPE:
        raise Refusal(f"“{OUT_OF_SCOPE}” marks turns that ask no question, so it cannot be a question itself.")
    return checked(text, "question")


def checked_prose(text: str, what: str, limit: int = ANSWER_LIMIT) -> str:
    """A text that may be empty, and keeps its line breaks."""
    return _within(re.sub("\r\n?", "\n", _INVISIBLE.sub("", text)).strip(), what, limit)


def _within(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal(f"The {what} {quoted(text)} has {len(text):,} characters; the limit is {limit:,}.")
    return text


def quoted(text: str, limit: int = 70) -> str:
    return f"“{text}”" if len(text) <= limit else f"“{text[:limit].rstrip()}…”"


def counted(count: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun if count == 1 else plural}"
