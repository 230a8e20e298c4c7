"""Words as concepts and patterns see them: lower case, contractions opened, each with its canonical forms."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:'[^\W_]+)*|'s\b|[,;:%$&+=]")
_SENTENCE_END = re.compile(
    r"(?=[.?!])(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bdr)(?<!\b\w\.\w)([.?!]+)(?:\s+|$)", re.IGNORECASE
)
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would", "'s": "'s"}
_TAKES_IS = frozenset({"it", "he", "she", "that", "there", "here", "what", "who", "where", "when", "why", "how"})
CONTRACTIONS = {
    "can't": ("can", "not"),
    "cannot": ("can", "not"),
    "cant": ("can", "not"),
    "won't": ("will", "not"),
    "ain't": ("am", "not"),
    "let's": ("let", "us"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "youre": ("you", "are"),
    "youve": ("you", "have"),
    **{f"{word}s": (word, "is") for word in ("what", "that", "how", "where")},
    **{f"{word}nt": (word, "not") for word in ("do", "does", "did", "is", "was", "are", "have", "has")},
}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
# The words whose canonical form in ChatScript is not their dictionary lemma.
_IRREGULAR = {
    "i": "me my mine myself",
    "you": "your yours yourself u",
    "he": "him his himself",
    "she": "her hers herself",
    "it": "its itself",
    "we": "us our ours ourselves",
    "they": "them their theirs themselves",
    "a": "an the this that these those some",
    "someone": "somebody anyone anybody",
    "who": "whom whose whoever",
    "what": "whatever",
    "when": "whenever",
    "where": "wherever",
    "can": "could",
    "will": "would",
    "may": "might",
    "shall": "should",
    "bad": "worse worst",
    "birth": "born",
    "other": "others",
    **{str(number): word for number, word in enumerate(_NUMBERS.split())},
}
_CANONICAL = {form: canonical for canonical, forms in _IRREGULAR.items() for form in forms.split()}
_NOT_PARTICIPLES = frozenset({"evening", "morning", "during", "nothing", "herring", "earring"})


def split_words(text: str) -> list[str]:
    """`"What's your x-ray?"` gives `what is your x ray`."""
    folded = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    found = _WORD.findall(folded)
    if "'" not in folded and CONTRACTIONS.keys().isdisjoint(found):
        return found
    words: list[str] = []
    for word in found:
        if word in CONTRACTIONS:
            words += CONTRACTIONS[word]
        elif "'" in word[1:] and (ending := next(filter(word.endswith, _ENDINGS), "")) and ending != word:
            stem = word.removesuffix(ending)
            words += (stem, "is" if ending == "'s" and stem in _TAKES_IS else _ENDINGS[ending])
        else:
            words.append(word)
    return words


def split_sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence with the marks that end it."""
    parts = _SENTENCE_END.split(text)
    return zip(parts[::2], [*parts[1::2], ""], strict=True)


def phrase_key(phrase: str) -> str:
    """One spelling for `Hard_cider`, `hard-cider` and `hard  cider`."""
    return " ".join(split_words(phrase))


@lru_cache(maxsize=50_000)
def word_forms(word: str) -> tuple[str, ...]:
    """The word itself, then its canonical forms: `smoking` is also `smoke`, and `your` is also `you`."""
    if word in _CANONICAL:
        return word, _CANONICAL[word]
    if len(word) < 2 or not word.isalpha() or word in _IRREGULAR:
        return (word,)
    import simplemma  # Slow to load, and a character with no concepts or patterns never needs it.

    lemma = simplemma.lemmatize(word, "en").lower()
    if lemma != word:
        return word, lemma
    # The dictionary lists many participles as nouns, and lacks the plurals of medical words.
    if word.endswith("ing") and len(word) > 5 and word not in _NOT_PARTICIPLES:
        past = simplemma.lemmatize(stem := f"{word[:-3]}ed", "en").lower()
        guesses = [past] if past != stem else []
        guesses += [word[:-4]] if word[-4] == word[-5] else []
        guesses += [word[:-3], f"{word[:-3]}e"]
        return (word, *[guess for guess in guesses if simplemma.is_known(guess, "en")][:1])
    if word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us", "is")):
        return (word,) if simplemma.is_known(word, "en") and len(word) > 4 else (word, word[:-1])
    return (word,)


class PhraseFinder:
    """Finds known phrases of several words, where each word may stand in any of its forms."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._by_opening: dict[tuple[str, str], list[tuple[str, list[str]]]] = {}
        for key in keys:
            first, *rest = key.split(" ")
            if rest:
                self._by_opening.setdefault((first, rest[0]), []).append((key, rest[1:]))

    def find(self, forms: Sequence[tuple[str, ...]]) -> Iterator[tuple[int, int, str]]:
        """The start, end and key of each phrase among words given as their `word_forms`."""
        for start in range(len(forms) - 1 if self._by_opening else 0):
            for first in forms[start]:
                for second in forms[start + 1]:
                    for key, rest in self._by_opening.get((first, second), ()):
                        end = start + 2 + len(rest)
                        if end <= len(forms) and all(word in forms[at] for at, word in enumerate(rest, start + 2)):
                            yield start, end, key


def _spelling(phrase: str) -> str:
    return " ".join(phrase.lower().replace("’", "'").split())


class Replacer:
    """Applies a character's `replacements` to whole words, in any case, longest first and only once."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._new = {_spelling(old): new for old, new in replacements.items() if old.strip()}
        longest_first = sorted(self._new, key=len, reverse=True)
        choices = "|".join(r"\s+".join(map(re.escape, old.split())) for old in longest_first)
        self._old = re.compile(rf"(?<!\w)(?:{choices})(?!\w)".replace("'", "['’]"), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        if not self._new:
            return text
        return self._old.sub(lambda found: self._new.get(_spelling(found[0]), found[0]), text)
