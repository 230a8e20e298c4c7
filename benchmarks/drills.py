"""Turns made from the bank for a station's script, with labels that follow from it.

Real turns seldom show that every item of a list wants its own reply, or that a relative is not the patient. And
since each station's script was written from its interview, they seldom ask what it leaves open.
"""

import random
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from benchmarks.stations_data import UNSCRIPTED
from ranking.bank import Bank, Frame
from ranking.bank.lines import FAMILY_HISTORY, noun_for
from ranking.corpus import Corpus
from ranking.evaluation.replies import LabelledTurn
from ranking.interview.case import Case

LISTS = 10
SINGLES = 12
OPENINGS = ("Any", "Have you had any", "Do you have any", "Have you noticed any", "How about", "And no")
RELATIVES = ("wife", "husband", "partner", "brother", "sister", "mother", "father")
OFF_TOPIC = (
    "Who won the match last night?",
    "What is the tallest mountain?",
    "Where did you park?",
    "Can you lend me a pen?",
    "What time does the bank close?",
    "Have you seen any good films?",
)
SHORTENED_BY = 0.3
HABITS = {"smoking": "smoke", "alcohol": "drink", "occupation": "work", "medications": "take any medicines"}


def drills(case: Case, bank: Bank, keys: Sequence[str], chance: random.Random) -> Iterator[LabelledTurn]:
    everything = [Frame.join([entry.asks, entry.says]) for entry in case.entries]

    def speaking_of(subject: str) -> frozenset[str]:
        return frozenset(
            key
            for key, frame in zip(keys, everything, strict=True)
            if any(bank.within(name, subject) or bank.within(subject, name) for name in (*frame.subjects, *frame.parts))
        )

    lines: dict[str, list[str]] = {}
    for key, entry in zip(keys, case.entries, strict=True):
        if not (
            entry.asks.aspects or entry.asks.people or FAMILY_HISTORY in (*entry.asks.subjects, *entry.under.subjects)
        ):
            for subject in entry.asks.subjects:
                lines.setdefault(subject, []).append(key)
    present = [name for name, own in lines.items() if len(own) == 1 and name not in case.complaint.subjects]
    listed = [name for name in present if bank.kind(name) == "symptom"]
    absent = [name for name in bank.subjects if bank.kind(name) == "symptom" and not speaking_of(name)]

    def turn(text: str, subjects: Sequence[str]) -> LabelledTurn:
        must = frozenset(lines[name][0] for name in subjects if name in present)
        return LabelledTurn(text, "asks" if must else "absent", must, frozenset().union(*map(speaking_of, subjects)))

    for _ in range(LISTS):
        items = [
            *chance.sample(listed, min(chance.randint(1, 3), len(listed))),
            *chance.sample(absent, chance.randint(0, 2)),
        ]
        chance.shuffle(items)
        if len(items) > 1:
            yield turn(f"{chance.choice(OPENINGS)} {', '.join(items[:-1])} or {items[-1]}?", items)
    for _ in range(SINGLES if len(present) > 1 else 0):
        subjects = chance.sample(present, chance.randint(1, 2))
        yield turn(" ".join(chance.choice(bank.wordings(name)) for name in subjects), subjects)
    aspects = [
        (key, entry.asks.aspects[0], entry.about[0])
        for key, entry in zip(keys, case.entries, strict=True)
        if len(entry.asks.aspects) == 1 and entry.about and noun_for(bank, entry.about[0]) != "it"
        if sum(entry.asks.aspects[0] in other.asks.aspects for other in case.entries) == 1
    ]
    for _ in range(LISTS // 2 if len(aspects) > 1 else 0):
        asked = chance.sample(aspects, 2)
        texts = [chance.choice(bank.aspect_wordings(aspect, noun_for(bank, about))) for _, aspect, about in asked]
        yield LabelledTurn(" ".join(texts), "asks", frozenset(key for key, _, _ in asked), frozenset())
    yield from _unscripted(case, bank, speaking_of, chance)
    for subject in chance.sample([*listed, *absent[:: len(absent) // 4]], 2):
        yield turn(subject, [subject])
    for subject, verb in HABITS.items():
        relative = chance.choice(RELATIVES)
        if subject in present and chance.random() < 0.5 and not any(relative in frame.people for frame in everything):
            yield LabelledTurn(f"Does your {relative} {verb}?", "open", frozenset(), frozenset())


def _unscripted(
    case: Case, bank: Bank, speaking_of: Callable[[str], frozenset[str]], chance: random.Random
) -> Iterator[LabelledTurn]:
    nothing = frozenset[str]()
    facts = [name for name in bank.subjects if bank.kind(name) == "fact" and not speaking_of(name)]
    for name in chance.sample(facts, min(SINGLES // 2, len(facts))):
        yield LabelledTurn(chance.choice(bank.wordings(name)), "open", nothing, nothing)
    given = {aspect for entry in case.entries for aspect in (*entry.asks.aspects, *entry.gives)}
    usual = [
        name
        for name in (*bank.commonly_asked["pain"], "course", "impact")
        if name in bank.aspects and name not in given
    ]
    for aspect in chance.sample(usual, min(3, len(usual))):
        yield LabelledTurn(chance.choice(bank.aspect_wordings(aspect)), UNSCRIPTED, nothing, nothing)
    gibberish = " ".join("".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(chance.randint(1, 3)))
    yield from (LabelledTurn(text, "open", nothing, nothing) for text in (gibberish, chance.choice(OFF_TOPIC)))


def shortened(
    corpus: Corpus, turns: Sequence[LabelledTurn], chance: random.Random
) -> tuple[Corpus, list[LabelledTurn]]:
    """The script without some of its lines, as a briefer author would write it, and its turns labelled for that."""
    first, rest = corpus.questions[:2], corpus.questions[2:]
    kept = (*first, *(question for question in rest if chance.random() >= SHORTENED_BY))
    keys = {question.key for question in kept}
    relabelled = [
        replace(turn, kind=UNSCRIPTED if turn.must and not turn.must & keys else turn.kind, must=turn.must & keys)
        for turn in turns
    ]
    return replace(corpus, questions=kept), relabelled
