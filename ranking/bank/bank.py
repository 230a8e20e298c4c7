"""A loaded bank: its entries, their hierarchy, and what it finds in a text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from ranking.bank.files import read_bank, split_list
from ranking.bank.frames import Frame
from ranking.bank.names import Mention, NameFinder, forms_of
from ranking.corpus import BankEntry, Corpus
from ranking.text import words_of

BANKS = ("history",)
SUBJECT_KINDS = ("symptom", "body", "person", "condition", "drug", "topic", "fact", "circumstance")
EXTENSIBLE_KINDS = (*SUBJECT_KINDS, "aspect", "remark")
REACH = 6
"""How many words may lie between the parts of a name such as `pain + chest`."""

_KIND_WORDINGS = {
    "symptom": ("Have you had any {}?", "Have you noticed any {}?"),
    "body": ("Any problems with your {}?", "How is your {}?"),
    "person": ("How is your {}?", "Tell me about your {}."),
    "condition": ("Do you have any history of {}?", "Have you ever had {}?"),
    "drug": ("Do you take {}?", "Have you tried {}?"),
    "circumstance": ("Does {} make any difference?",),
}
_OTHER_WORDINGS = ("Can you tell me about {}?", "What about {}?")
_CLAUSE_END = re.compile(r"[.;!?]\s|, (?:and|so|although|though)\b|\bbut\b")
_LABEL_LIST = re.compile(r"[,;]|(?<=\w\w) ?/ ?(?=\w\w)")
"""What parts a label such as "Fever / chills", but not "N/V"."""
_LIST_WORDS = frozenset({"or", "and", ","})


class Bank:
    """It never changes, and threads may share it. Get one from `load_bank`."""

    def __init__(self, name: str, entries: Iterable[BankEntry]) -> None:
        self.name = name
        merged: dict[tuple[str, str], BankEntry] = {}
        for entry in entries:
            key = "subject" if entry.kind in SUBJECT_KINDS else entry.kind, entry.name.casefold()
            if old := merged.get(key):
                entry = replace(old, names=(*old.names, *entry.names), wordings=(*old.wordings, *entry.wordings))
            merged[key] = entry

        def of_kind(kind: str) -> dict[str, BankEntry]:
            return {entry.name: entry for (group, _), entry in merged.items() if group == kind}

        self.subjects, self.aspects, self.remarks = of_kind("subject"), of_kind("aspect"), of_kind("remark")
        self.commonly_asked = {name: entry.names for name, entry in of_kind("asked").items()}
        self.replies = {f"({name})": entry.says for name, entry in (of_kind("reply") | self.remarks).items()}
        """The default reply of each reserved response class, such as `(deny)` or `(greeting)`."""
        self._idioms = [phrase for entry in of_kind("nothing").values() for phrase in entry.names]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every word of its names and wordings, each once."""
        entries = [*self.subjects.values(), *self.aspects.values(), *self.remarks.values()]
        texts = (text for each in entries for text in (each.name, *each.names, *each.wordings) if text[-1:] != "*")
        return tuple(dict.fromkeys(words_of(" ".join(texts))))

    def kind(self, subject: str) -> str:
        return self.subjects[subject].kind

    def broader(self, subject: str) -> frozenset[str]:
        """The subjects above this one, at any height."""
        return self._broader[subject]

    def within(self, subject: str, other: str) -> bool:
        return subject == other or other in self._broader[subject]

    def wordings(self, subject: str) -> tuple[str, ...]:
        """Ways to ask about a subject. The first is its canonical question."""
        entry = self.subjects[subject]
        plain = [wording.format(subject) for wording in _KIND_WORDINGS.get(entry.kind, _OTHER_WORDINGS)]
        return entry.wordings or tuple(plain)

    def aspect_wordings(self, aspect: str, about: str = "it") -> tuple[str, ...]:
        return tuple(wording.replace("{it}", about) for wording in self.aspects[aspect].wordings)

    def mentions(self, words: Sequence[str], *, label: bool = False) -> tuple[list[Mention], list[Mention]]:
        """The subjects and the aspects among words from `words_of`. A `label` may use a script's shorthand."""
        subjects, aspects = (finder.find(words) for finder in (self._label_finders if label else self._finders))
        # "Where do you live" asks for no site, and "does it travel" is not about a holiday.
        kept = [each for each in aspects if not any(other.holds(each) for other in subjects)]
        return [
            each
            for each in subjects
            if each.name and (self.kind(each.name) == "symptom" or not any(other.holds(each) for other in aspects))
        ], kept

    def frame(self, text: str, *, label: bool = False) -> Frame:
        pieces = _LABEL_LIST.split(text) if label else clauses_of(text)
        return Frame.join([Frame(), *(self.frame_words(words_of(piece), label=label) for piece in pieces)])

    def frame_words(self, words: Sequence[str], *, label: bool = False) -> Frame:
        mentions, aspects = self.mentions(words, label=label)
        wholes, used = self._combine(words, mentions)
        heads = [each.name for each in sorted([*mentions, *wholes], key=lambda each: each.start) if each not in used]
        parts = [*(each.name for each in used), *(part for name in heads for part in self.implied.get(name, ()))]

        def pick(names: Iterable[str], *kinds: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(name for name in names if self.kind(name) in kinds))

        others = [kind for kind in SUBJECT_KINDS if kind not in ("body", "person")]
        return Frame(
            pick(heads, *others),
            pick([*heads, *parts], "body"),
            pick([*heads, *parts], "person"),
            tuple(dict.fromkeys(each.name for each in aspects)),
            pick(parts, *others),
        )

    def aspects_answered(self, text: str) -> tuple[str, ...]:
        """The aspects that a patient's words seem to speak of: "two days ago" gives the onset."""
        return tuple(dict.fromkeys(each.name for each in self._answer_finder.find(words_of(text))))

    def _combine(self, words: Sequence[str], mentions: list[Mention]) -> tuple[list[Mention], list[Mention]]:
        """The subjects that are named in parts, and the mentions that they use up."""
        places: dict[str, list[Mention]] = {}
        for mention in mentions:
            # A swollen knee is no swollen leg, so a body part stands only for itself.
            for name in (mention.name, *(() if self.kind(mention.name) == "body" else self._ancestors[mention.name])):
                places.setdefault(name, []).append(mention)
        for at, word in enumerate(words if mentions else ()):
            for form in forms_of(word):
                places.setdefault(f"={form}", []).append(Mention(at, at + 1, ""))
        wholes, used = [], []
        for number in sorted({number for key in places for number in self._opened_by.get(key, ())}):
            name, sides = self._combinations[number]
            chosen: list[list[Mention]] = [[]]
            for side in sides:
                options = [each for key in side for each in places.get(key, ())]
                chosen = [[*picked, each] for picked in chosen for each in options if _fits(each, picked, words)]
            for parts in chosen[:1]:
                # "Night sweats" has a name of its own, and is not to be taken apart again.
                if not any(each.name and self.within(each.name, name) for each in parts):
                    wholes.append(Mention(min(each.start for each in parts), max(each.end for each in parts), name))
                    used += [each for each in parts if each.name]
        return wholes, used

    @cached_property
    def _combinations(self) -> list[tuple[str, list[list[str]]]]:
        """Each name in parts, as the choices for each part: a subject, or `=` and a word."""
        return [
            (name, [[self._part(each) for each in split_list(side, "/")] for side in phrase.split(" + ")])
            for name, entry in self.subjects.items()
            for phrase in entry.names
            if " + " in phrase
        ]

    @cached_property
    def _opened_by(self) -> dict[str, list[int]]:
        """The places among `_combinations` of those whose first part may be this."""
        opened: dict[str, list[int]] = {}
        for number, (_, sides) in enumerate(self._combinations):
            for key in sides[0]:
                opened.setdefault(key, []).append(number)
        return opened

    def _part(self, name: str) -> str:
        return name if name in self.subjects else f"={forms_of(name.lower())[0]}"

    @cached_property
    def implied(self) -> dict[str, tuple[str, ...]]:
        """A headache is a pain in the head, however it is named."""
        firsts = {name: [side[0] for side in sides] for name, sides in reversed(self._combinations)}
        return {name: tuple(part for part in parts if part in self.subjects) for name, parts in firsts.items()}

    @cached_property
    def _ancestors(self) -> dict[str, frozenset[str]]:
        return _closure({name: [entry.parent] for name, entry in self.subjects.items()})

    @cached_property
    def _broader(self) -> dict[str, frozenset[str]]:
        """With the second parents that `~name` gives."""
        parents = {name: [entry.parent] for name, entry in self.subjects.items()}
        for name, entry in self.subjects.items():
            for member in entry.names:
                if member.startswith("~") and member[1:] in parents:
                    parents[member[1:]].append(name)
        return _closure(parents)

    @cached_property
    def _finders(self) -> tuple[NameFinder, NameFinder]:
        idioms = [(phrase, "") for phrase in self._idioms]
        return NameFinder([*_phrases(self.subjects, False), *idioms]), NameFinder(_phrases(self.aspects, False))

    @cached_property
    def _label_finders(self) -> tuple[NameFinder, NameFinder]:
        idioms = [(phrase, "") for phrase in self._idioms]
        return NameFinder([*_phrases(self.subjects, True), *idioms]), NameFinder(_phrases(self.aspects, True))

    @cached_property
    def _answer_finder(self) -> NameFinder:
        return NameFinder((phrase, name) for name, entry in self.aspects.items() for phrase in split_list(entry.says))


@lru_cache(maxsize=32)
def load_bank(name: str = BANKS[0], extension: tuple[BankEntry, ...] = ()) -> Bank:
    """A shipped bank, with the entries that authors add. One that has a known name adds its names and wordings."""
    if name not in BANKS:
        raise ValueError(f"There is no bank called “{name}”. Choose from: {', '.join(BANKS)}.")
    for entry in extension:
        if entry.kind not in EXTENSIBLE_KINDS:
            raise ValueError(f"“{entry.name}” cannot be a “{entry.kind}”. Choose from: {', '.join(EXTENSIBLE_KINDS)}.")
    return Bank(name, [*read_bank(name), *extension])


def bank_of(corpus: Corpus) -> Bank:
    """The corpus's bank with its extension. For a corpus with none, the default bank."""
    return load_bank(corpus.bank or BANKS[0], corpus.bank_extension)


def clauses_of(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(text) if clause.strip()]


def _fits(mention: Mention, chosen: Sequence[Mention], words: Sequence[str]) -> bool:
    """Whether it is near the other parts, and not another item of a list: "a cough, or blood in your urine"."""
    if not chosen:
        return True
    other = chosen[-1]
    start, end = min(mention.end, other.end), max(mention.start, other.start)
    return 0 <= end - start <= REACH and _LIST_WORDS.isdisjoint(words[start:end])


def _phrases(entries: Mapping[str, BankEntry], shorthand: bool) -> Iterator[tuple[str, str]]:
    for name, entry in entries.items():
        phrases = [phrase for phrase in (name, *entry.names) if " + " not in phrase and not phrase.startswith("~")]
        only_labels = {phrase.removesuffix("*") for phrase in phrases if phrase.endswith("*")}
        yield from ((each, name) for each in phrases if shorthand or each.removesuffix("*") not in only_labels)


def _closure(parents: Mapping[str, Sequence[str]]) -> dict[str, frozenset[str]]:
    """Everything above each name. An author's extension may hold a cycle, or a parent that is gone."""
    above = {}
    for name in parents:
        seen: set[str] = set()
        waiting = list(parents[name])
        while waiting:
            if (parent := waiting.pop()) in parents and parent not in seen:
                seen.add(parent)
                waiting += parents[parent]
        above[name] = frozenset(seen - {name})
    return above
