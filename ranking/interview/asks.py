"""The things that a turn asks: each clause, and each item of a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ranking.bank import Bank, Frame
from ranking.bank.lines import FAMILY_HISTORY
from ranking.bank.names import Mention
from ranking.interview.clauses import AUXILIARIES, COMMA, Clause, split_clauses
from ranking.text import tidy, words_of

MOST_CLAUSES = 6
MOST_ITEMS = 8
LONGEST_GAP = 6
"""The most words between two items of a list."""
LONGEST_LEAD = 8

_JOINS = frozenset({COMMA, "or", "and", "nor"})
_EXAMPLES = frozenset({"like", "such", "example", "including"})
_PREPOSITIONS = frozenset({"in", "of", "on", "to", "around", "down", "with", "problems", "conditions", "issues"})
_EXCEPT = re.compile(r"\b(?:apart from|other than|aside from|besides|except for|except)\b")
_OTHERS = re.compile(r"\b(?:other|else|otherwise|elsewhere|another)\b")
_BETTER_OR_WORSE = re.compile(r"\b(better|worse) (?:or|and) (?:(?:makes?|made) (?:it|them|the \w+) )?(better|worse)\b")
_LISTED_KINDS = ("symptom", "condition", "drug", "fact")
_EXCEPTED_WORDS = 4


@dataclass(frozen=True, slots=True)
class Ask:
    text: str
    frame: Frame
    clause: Clause
    lead: Frame
    """What the clause before was about: "The cough. When did that start?"."""
    excepted: Frame
    """What it sets aside: "apart from the cough, …"."""
    items: int
    """How many asks its clause gave."""

    @property
    def wants_others(self) -> bool:
        """Whether it asks for more than has been said: "any other medicines?"."""
        return bool(self.excepted.named or _OTHERS.search(self.text))


def split_asks(text: str, bank: Bank) -> list[Ask]:
    """At least one, in the order of the turn."""
    clauses = _join_statements(split_clauses(text), bank)
    clauses = clauses or [Clause(tuple(words_of(tidy(text))[-LONGEST_LEAD:]), False)]
    # Of a long speech, the questions and the end count most.
    kept = sorted(range(len(clauses)), key=lambda at: (clauses[at].form != "statement", at))[-MOST_CLAUSES:]
    asks: dict[str, Ask] = {}
    lead = Frame()
    for clause in (clauses[at] for at in sorted(kept)):
        words, excepted = _set_aside(clause.words, bank)
        items = _items(words, bank)[:MOST_ITEMS]
        whole = bank.frame_words(words)
        # "In your family" holds for every item, wherever it stands.
        family = Frame((FAMILY_HISTORY,) if FAMILY_HISTORY in whole.subjects else ())
        for item in items:
            spoken = " ".join(item)
            asks[spoken] = Ask(spoken, Frame.join([bank.frame_words(item), family]), clause, lead, excepted, len(items))
        lead = whole if whole.named else lead
    return list(asks.values())


def _join_statements(clauses: Sequence[Clause], bank: Bank) -> list[Clause]:
    """A run of statements is one remark, unless its last is short and may ask: "I see. No fever"."""
    joined: list[Clause] = []
    for clause in clauses:
        plain = [each.form == "statement" and not each.marked for each in (*joined[-1:], clause)]
        may_ask = len(clause.words) <= LONGEST_LEAD and bank.frame_words(clause.words).named
        if plain == [True, True] and not may_ask:
            joined[-1] = Clause((*joined[-1].words, COMMA, *clause.words), False)
        else:
            joined.append(clause)
    return joined


def _set_aside(words: Sequence[str], bank: Bank) -> tuple[Sequence[str], Frame]:
    text = " ".join(words)
    if not (found := _EXCEPT.search(text)):
        return words, Frame()
    before, after = text[: found.start()].split(), text[found.end() :].split()
    end = 0
    for mention in bank.mentions(after)[0]:
        if mention.start <= (end + 2 if end else _EXCEPTED_WORDS) and "any" not in after[: mention.start]:
            end = mention.end
    rest = [*before, *after[end:]]
    return (rest, bank.frame_words(after[:end])) if end and _spoken(rest) else (words, Frame())


def _items(words: Sequence[str], bank: Bank) -> list[list[str]]:
    """ "Any pain in your arms or legs" gives "any pain in your arms" and "any pain in your legs"."""
    subjects, aspects = bank.mentions(words)
    text = " ".join(_spoken(words))
    if _BETTER_OR_WORSE.search(text) and all(each.name != "course" for each in aspects):
        return [_BETTER_OR_WORSE.sub(side, text).split() for side in (r"\1", r"\2")]
    cuts = [(left, right, cut) for left, right in pairwise(subjects) if (cut := _cut(words, left, right, bank))]
    if not cuts:
        return [_spoken(words)]
    first = cuts[0][0]
    opening, shared = words[: subjects[0].start], words[: first.start]
    ends = [*(cut[0] for _, _, cut in cuts[1:]), len(words)]
    last = cuts[-1][1]
    ending = words[last.end :] if _PREPOSITIONS.intersection(words[last.end : last.end + 1]) else []
    items = [[*words[: cuts[0][2][0]], *(ending if _is_bare(first, cuts[0][2][0]) else [])]]
    for (_, mention, (_, start)), end in zip(cuts, ends, strict=True):
        item = [*words[start:end], *(ending if mention is not last and _is_bare(mention, end) else [])]
        if _group(bank, first) == "subject":
            # "Any blood in your urine or stool" shares the blood, but "…in your urine or a fever" does not.
            alone, together = (bank.frame_words(each).subjects for each in (item, [*shared, *item]))
            borrowed = shared if len(together) == 1 and together != alone else opening
        else:
            borrowed = shared if _group(bank, mention) == _group(bank, first) else opening
        items.append([*(borrowed if mention.start - start < 2 else ()), *item])
    return [_spoken(item) for item in items]


def _cut(words: Sequence[str], left: Mention, right: Mention, bank: Bank) -> tuple[int, int] | None:
    """Where one item ends and the next begins, if the two mentions are items of a list."""
    gap = range(left.end, right.start)
    if right.start < left.end or len(gap) > LONGEST_GAP or left.name == right.name:
        return None
    if joins := [at for at in gap if words[at] in _JOINS]:
        gives_example = _EXAMPLES.intersection(words[at] for at in gap) and "or" not in words[left.end : right.start]
        restates = all(words[at] == COMMA for at in joins) and bank.within(left.name, right.name)
        asks_anew = (
            len(joins) == 1 and words[joins[0]] == COMMA and not AUXILIARIES.isdisjoint(words[joins[0] : right.start])
        )
        return None if gives_example or restates or asks_anew else (joins[0], joins[-1] + 1)
    if any(words[at] != "any" for at in gap):
        return None
    # With no punctuation, two subjects of a kind side by side are a list, unless together they name one thing.
    alike = bank.kind(left.name) == bank.kind(right.name) and bank.kind(left.name) in _LISTED_KINDS
    if bank.within(right.name, left.name) or bank.within(left.name, right.name) or right.name == "medical conditions":
        return None
    apart = len(bank.frame_words(words[left.start : right.end]).subjects) > 1
    return (left.end, left.end) if (alike or gap) and apart else None


def _is_bare(mention: Mention, end: int) -> bool:
    return mention.end == end and mention.end - mention.start == 1


def _group(bank: Bank, mention: Mention) -> str:
    return bank.kind(mention.name) if bank.kind(mention.name) in ("body", "person") else "subject"


def _spoken(words: Sequence[str]) -> list[str]:
    return [word for word in words if word != COMMA]
