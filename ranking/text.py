"""What learners type, cut into the words and sentences that the ranker compares."""

import re
import sys
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from ranking.wordforms import split_sentences, split_words

MAX_CHARACTERS = 600

_ASKS = (
    "what|what'?s|how|how'?s|when|where|why|who|which|do|does|did|are|is|was|were|have|has|had"
    "|can|could|would|will|any|anything|anyone|tell|describe"
)
_FILLER = "ok|okay|so|alright|well|and|but|great|good|now|um|oh|hmm|thanks|right|sure|also|then|wow"
_GREETING = r"(?:hello|hi|hey|good (?:morning|afternoon|evening))\b"
_OPENS_A_QUESTION = re.compile(rf"(?:(?:{_FILLER})\W+)*(?:{_ASKS})\b")
_ASKS_SOMEWHERE = re.compile(rf"(?:^|, )(?:(?:{_FILLER})\W+)*(?:{_ASKS})\b")
_MAY_HAVE_A_SIGN = re.compile(r"[+#\-\x80-\U0010ffff]")
_SIGN = re.compile(r"(?<=\w)[+−-](?![\w+-])|(?<=\w)#|[\u2600-\u27bf\U0001f000-\U0001faff]")
_SKIN_TONE = re.compile(r"[\U0001f3fb-\U0001f3ff\ufe0f]")
_THANKS = re.compile(r"thank(?:s| you)\b(?: \w+){0,2}$")
_FILLERS = re.compile(rf"^(?:(?:{_FILLER})[,.! ]+)+(?=\S+ \S)")
_AFTER_A_PREAMBLE = re.compile(rf"(?:.*(?:,| so| but)|{_GREETING}.*?) (?=(?:{_ASKS})\b\S* \S+ \S)")
_CONJUNCTION = re.compile(r",? (?:and|or) ")
_SUBJECT = re.compile(rf"(?:{_ASKS})(?: you(?: ever)?| it| there)\b")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    "a an the this that these those it its i me my we us our you your yours yourself he him his she her they them "
    "their 's am is are was were be been being do does did done doing have has had having can could will would may "
    "might shall should any some anything something all of in on at to for from with about by as into up out there "
    "here and or but so if then than not no yes what how when where which who why ever very really please okay ok "
    "also too "
)


_EMPTY_WORDS = word_set(
    "notice noticed experienced experiencing recently feel feeling felt like say tell get getting got kind sort bit "
    "little think know thing things problems problem issues changes change trouble"
)


def content_words(text: str) -> list[str]:
    """The words of a `plain` text that say what it is about, each once."""
    return [word for word in dict.fromkeys(text.split()) if word not in FUNCTION_WORDS and word not in _EMPTY_WORDS]


def tidy(text: str) -> str:
    """One case and one spacing. Of an overlong text the end is kept, which is where the question stands."""
    folded = unicodedata.normalize("NFKC", text[-4 * MAX_CHARACTERS :]).casefold().replace("’", "'")
    # A lone surrogate, which JSON can carry, is no character to the tokenizer.
    return " ".join(folded.encode(errors="ignore").decode().split())[-MAX_CHARACTERS:]


def words_of(text: str) -> list[str]:
    """The words without accents or punctuation, and with contractions opened."""
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return [word for word in split_words(text) if word[0].isalnum()]


def plain(text: str) -> str:
    """The words alone, in lower case."""
    return " ".join(words_of(tidy(text)))


def exact_key(text: str) -> str:
    """The same for tidy texts that differ only in punctuation. A sign or an emoji counts: "A+" is not "A-"."""
    return parse(text).key


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer cannot be shared between threads, and costs nothing to make.
    return Stemmer.Stemmer("english", 0).stemWord(word)


def trim(text: str) -> str:
    return text.strip(" .?!,;") or text


def asked_part(text: str) -> str:
    """The last question of a tidy text, or else its last sentence, without the remarks that lead up to it."""
    sentences = [
        (each, mark) for each, mark in split_sentences(text) if " " in each.strip() and not _THANKS.match(each)
    ]
    questions = [each for each, mark in sentences if "?" in mark or _ASKS_SOMEWHERE.search(each)]
    last = (questions or [each for each, _ in sentences] or [text])[-1]
    if preamble := _AFTER_A_PREAMBLE.match(last):
        last = last[preamble.end() :]
    return trim(_FILLERS.sub("", last))


class Parsed(NamedTuple):
    text: str
    words: tuple[str, ...]
    asked: str
    """Its `asked_part`."""
    asked_words: tuple[str, ...]
    key: str
    """Its `exact_key`."""


@lru_cache(maxsize=50_000)
def parse(text: str) -> Parsed:
    """Of a tidy text. A retrain meets nearly all its texts again."""
    words, asked = tuple(map(sys.intern, words_of(text))), asked_part(text)
    signs = dict.fromkeys(_SIGN.findall(_SKIN_TONE.sub("", text))) if _MAY_HAVE_A_SIGN.search(text) else ()
    asked_words = words if asked == text else tuple(map(sys.intern, words_of(asked)))
    return Parsed(text, words, asked, asked_words, " ".join([*words, *signs]) or text)


def two_part_readings(text: str) -> list[tuple[str, str]]:
    """Ways to read a tidy text as two questions. "do you smoke or drink" gives "do you smoke" and "do you drink"."""
    questions = [each for each, mark in split_sentences(text) if "?" in mark or _OPENS_A_QUESTION.match(each)]
    if len(questions) == 2:
        return [(questions[0], questions[1])]
    sides = _CONJUNCTION.split(asked_part(text))
    if len(sides) != 2 or " " not in sides[0] or not _OPENS_A_QUESTION.match(sides[0]):
        return []
    first, second = sides
    if _OPENS_A_QUESTION.match(second) and " " in second:
        return [(first, second)]
    # The second half borrows the opening of the first: all but its last word, or just "do you".
    openings = [first.rpartition(" ")[0], *_SUBJECT.findall(first)[:1]]
    return [(first, f"{opening} {second}") for opening in dict.fromkeys(openings)]
