"""Recovers what a model file of format 1 was trained on, so that it can be trained again.

Such a file holds all the authored content, and each annotated turn. It has no list of dialogues, so these are pieced
together from the turns that were trained with no context.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ranking.concepts import ConceptIndex
from ranking.corpus import Concept, Condition, Corpus, Dialogue, Intention, Question, Response, Turn
from ranking.model_file import arrays_under
from ranking.text import tidy, words_of

TIED_COSINES = 0.005
"""A text and its last question count equally in its vector, and half precision must not decide between them."""


@dataclass(frozen=True, slots=True)
class Recovered:
    corpus: Corpus
    encoder_names: tuple[str, ...]
    thresholds: tuple[float, float]
    """To answer and to clarify. They stand for the error rate, which the file lacks."""
    learned_responses: tuple[dict[str, Any], dict[str, np.ndarray]]
    """What the response ranker learned. Its features have names, so it carries over as it is."""


def recover(meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray], ids: Mapping[str, str]) -> Recovered:
    ranker = _plain(meta["questions"], arrays_under("questions", arrays))
    rules, repertoire = ranker["reader"]["lexicon"]["rules"], meta["responses"]["repertoire"]
    names = ranker["questions"]
    rows = [Turn(text, asked) for text, asked in zip(ranker["wordings"], _labels(ranker, names), strict=True)]
    authored = int(ranker["members"].sum() - ranker["experts"]["turns"].sum())
    variants: dict[str, list[str]] = {name: [] for name in names}
    for row in rows[len(names) : authored]:
        variants[row.questions[0]].append(row.text)
    follows: dict[str, list[str]] = {name: [] for name in names}
    for pair in ranker["experts"]["script"]["follows"].tolist():
        follows[names[pair % len(names)]].append(names[pair // len(names)])
    corpus = Corpus(
        questions=tuple(
            Question(text, tuple(variants[text]), topic, response_class, pattern, tuple(follows[text]))
            for (text, topic, response_class), pattern in zip(repertoire["questions"], rules["patterns"], strict=True)
        ),
        dialogues=tuple(
            Dialogue(str(number), turns) for number, turns in enumerate(_dialogues(ranker, rows, authored), 1)
        ),
        responses=tuple(map(_response, repertoire["responses"])),
        concepts=tuple(Concept(each["name"], each["members"], each["exclusions"]) for each in rules["concepts"]),
        replacements=rules["replacements"],
        facts=rules["facts"],
    )
    stores = [part["store"] for part in (ranker["reader"], ranker["second"]) if part]
    return Recovered(
        _with_picks(corpus, meta["responses"]["wordings"]).with_ids(ids),
        tuple(store["encoder_name"] for store in stores if store["encoder_name"]),
        (ranker["thresholds"]["answer"], ranker["thresholds"]["clarify"]),
        (_learned_responses(meta["responses"], ids), arrays_under("responses", arrays)),
    )


def _plain(saved: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    """Dictionaries, tuples and arrays, where the file names classes."""
    if isinstance(saved, list):
        return tuple(_plain(each, arrays) for each in saved)
    if not isinstance(saved, dict):
        return saved
    if "array" in saved:
        return arrays[saved["array"]]
    if "sparse" in saved:
        matrix = csr_array(_plain(saved["sparse"], arrays), shape=tuple(saved["shape"]))
        matrix.check_format()
        return matrix
    if "keys" in saved:
        return dict(zip(saved["keys"], _plain(saved["values"], arrays), strict=True))
    return {name: _plain(field, arrays) for name, field in saved["fields"].items()}


def _labels(part: Mapping[str, Any], names: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The questions of each of a part's texts."""
    by_text = part["members"].T.tocsr()
    return [tuple(names[place] for place in row) for row in np.split(by_text.indices, by_text.indptr[1:-1])]


def _dialogues(ranker: Mapping[str, Any], rows: list[Turn], authored: int) -> Iterator[tuple[Turn, ...]]:
    """A turn with no question was saved with no text, so it ends a run. Those out of scope are found by vector."""
    landmarks, store = ranker["ridge"]["landmarks"], ranker["reader"]["store"]
    vectors = store["vectors"].astype(np.float32)
    openings: Counter[tuple[str, ...]] = Counter()
    out_of_scope = []
    labels = _labels(ranker["ridge"], ranker["questions"])
    for asked, dense, context in zip(labels, landmarks["dense"], landmarks["context"], strict=True):
        if len(rows) > authored and not (asked and context.any()):
            cosines = vectors @ dense / np.linalg.norm(dense)
            nearest = [store["strings"][place] for place in np.flatnonzero(cosines > cosines.max() - TIED_COSINES)]
            if asked:
                openings[_words(max(nearest, key=len))] += 1
            else:
                out_of_scope.append((Turn(max(nearest, key=len), out_of_scope=True),))
    openings -= Counter(_words(row.text) for row in islice(rows, authored))
    run: list[Turn] = []
    for row in [*rows[authored:], Turn("")]:
        if run and (not row.questions or _words(row.text) in openings or not landmarks["context"].size):
            yield tuple(run)
            run = []
        if row.questions:
            run.append(row)
    yield from out_of_scope


def _words(text: str) -> tuple[str, ...]:
    return tuple(words_of(tidy(text)))


def _with_picks(corpus: Corpus, picked_for: Mapping[str, list[tuple[int, list[str]]]]) -> Corpus:
    """The file lists, for each response, the words of the latest turns that it was picked for."""
    classes = {question.text: question.response_class for question in corpus.questions}
    picks = {
        (response.response_class, times_asked, *words): response.name
        for response in corpus.responses
        for times_asked, words in picked_for.get(response.name, ())
    }
    index = ConceptIndex(corpus.concepts, corpus.replacements)

    def turns(dialogue: Dialogue) -> Iterator[Turn]:
        asked: Counter[str] = Counter()
        for turn in dialogue.turns:
            found = (picks.get((classes[name], asked[name], *index.words(turn.text))) for name in turn.questions)
            yield replace(turn, response=next(filter(None, found), ""))
            asked.update(turn.questions)

    return replace(corpus, dialogues=tuple(replace(each, turns=tuple(turns(each))) for each in corpus.dialogues))


def _response(saved: Mapping[str, Any]) -> Response:
    parts = saved["intention"]
    return Response(
        saved["name"],
        saved["response_class"],
        saved["text"],
        Intention(
            parts["topic"],
            tuple(parts["focus"]),
            parts["speech_act"],
            parts["grounding_act"],
            tuple(parts["attributes"]),
        ),
        tuple(Condition(each["kind"], each["subject"], each["value"]) for each in saved["conditions"]),
        tuple(saved["tags"]),
    )


def _learned_responses(saved: Mapping[str, Any], ids: Mapping[str, str]) -> dict[str, Any]:
    def rekeyed(feature: str) -> str:
        kind, _, value = feature.partition(":")
        return f"{kind}:{ids.get(value) or value}" if kind in ("question", "after") else feature

    return {
        **{name: saved[name] for name in ("fits", "replays", "wordings")},
        "taggers": {name: [labels, list(map(rekeyed, rows))] for name, (labels, rows) in saved["taggers"].items()},
        "tables": [[response_class, list(map(rekeyed, rows))] for response_class, rows in saved["tables"]],
    }
