"""Makes a reply's leading "Yes" or "No" fit the question as it was put, or leaves it off."""

import re

from ranking.bank import Bank
from ranking.interview.case import NEGATION
from ranking.interview.choices import asks_if_well
from ranking.interview.clauses import Clause
from ranking.interview.overlap import content_stems
from ranking.text import plain, word_set

_LEADING = re.compile(r"\s*(?:(yes|yeah|yep)|no|nope)\s*(?:[,.;:!…]+|[–—-]\s|$)\s*", re.IGNORECASE)
_ECHO = word_set("i it he she they do does did am is are was have has can not never really at all")
"""A reply of only these words, such as "I do", says no more than its "Yes" did."""


def fit_assent(reply: str, asked: str, question: str, bank: Bank, *, alone: bool) -> str:
    """`reply` answers `question`, but the learner said `asked`. It is `alone` if nothing else is said with it.

    A reply that is nothing but a "Yes" or "No" that does not fit gives way to one of the bank's replies.
    """
    found = _LEADING.match(reply)
    if not found or plain(question) == asked:
        return reply
    rest = reply[found.end() :]
    bare = _ECHO.issuperset(plain(rest).split())
    closed = Clause(tuple(asked.split()), False).form not in ("wh", "request")
    if _means_the_same(asked, plain(question), bank, yes=bool(found[1]), loosely=bare):
        return reply if bare or (alone and closed) else _capitalised(rest)
    if not bare:
        return _capitalised(rest)
    all_well = bool(found[1]) == asks_if_well(plain(question))
    if all_well and _about_the_same(asked, plain(question), bank, yes=False):
        return bank.replies["(normal)" if asks_if_well(asked) or found[1] else "(deny)"]
    return bank.replies["(not-sure)"]


def _means_the_same(asked: str, question: str, bank: Bank, *, yes: bool, loosely: bool) -> bool:
    """Whether the question's answer is also that of the ask. `loosely`, it is unless they plainly differ."""
    if asks_if_well(asked) != asks_if_well(question) or (yes and NEGATION.search(asked)):
        return False
    if not _about_the_same(asked, question, bank, yes=yes):
        return False
    if loosely:
        return True
    if " or " in asked and " or " not in question:
        return False
    put, written = bank.frame(asked), bank.frame(question)
    known = {*content_stems(question), *(word for name in put.named for word in _names(bank, name))}
    return set(put.aspects) <= set(written.aspects) and known.issuperset(content_stems(asked))


def _about_the_same(asked: str, question: str, bank: Bank, *, yes: bool) -> bool:
    """A "Yes" carries up to anything broader, and a "No" down to anything narrower."""
    narrow, broad = map(bank.frame, (question, asked) if yes else (asked, question))
    if not narrow.named or not broad.named:
        return True
    held = (*narrow.named, *narrow.parts)
    return all(any(bank.within(name, each) for name in held) for each in broad.named)


def _names(bank: Bank, subject: str) -> list[str]:
    return content_stems(plain(" ".join([subject, *bank.wordings(subject)]))) + [
        word for name in bank.subjects[subject].names for word in content_stems(plain(name))
    ]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
