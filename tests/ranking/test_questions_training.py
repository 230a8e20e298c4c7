import json
import subprocess
import sys
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest

from ranking.corpus import Concept, Corpus, Question, Turn
from ranking.encoder import Network
from ranking.questions import QuestionRanker, Workings, examples, prototypes, trials
from tests.ranking.clinic import CLINIC, DRINK, JOB, SMOKE, WHERE, ask, changed, train, with_dialogues, with_variant

INTERVIEWS = [
    [("hello",), ("where is it sore", WHERE), ("smoke or drink much", SMOKE, DRINK)],
    [Turn("nice weather today", out_of_scope=True), ("you smoke", SMOKE), ("bye",)],
    [("nobody annotated this",)],
    [("what do you do for work", SMOKE)],
]
RICH = replace(
    with_dialogues(changed(CLINIC, SMOKE, pattern="([smoke ~tobacco])", topic="habits"), *INTERVIEWS),
    concepts=(Concept("tobacco", ("cigar", "pipe")),),
    replacements={"cigs": "cigarettes"},
)


def same_model(first, second):
    (meta, arrays), (other_meta, other_arrays) = first.to_arrays(), second.to_arrays()
    return meta == other_meta and all(np.array_equal(arrays[name], other_arrays[name]) for name in arrays)


@pytest.mark.parametrize("options", [{}, {"encoder": None}])
def test_one_question_with_no_variants_trains_and_answers(options):
    training = train(Corpus((Question("Where does it hurt?"),)), **options)

    assert training.held_out == ()
    assert ask(training.ranker, "where exactly does it hurt").decision == "answer"
    assert ask(training.ranker, "do you like football").decision == "fallback"
    assert training.ranker.explain("where")[0] == "Where does it hurt?"


def test_a_question_with_no_words_trains():
    ranker = train(Corpus((Question("?"), Question("👍", ("",)))), encoder=None).ranker

    assert ask(ranker, "👍").questions == ("👍",)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (Corpus(()), "at least one question"),
        (Corpus((Question("Why?"), Question("Why?"))), "both named “Why\\?”"),
        (with_dialogues(CLINIC, [("hi", "Gone?")]), "names “Gone\\?”, which is not a question"),
    ],
)
def test_a_corpus_that_cannot_be_trained_says_why(corpus, message):
    with pytest.raises(ValueError, match=message):
        train(corpus, encoder=None)


def test_each_variant_and_annotated_turn_is_held_out_once():
    held_out = train(RICH).held_out
    turns = {(each.dialogue, each.turn): each for each in held_out if each.dialogue is not None}

    assert [each.text for each in held_out if each.turn is None] == [v for q in RICH.questions for v in q.variants]
    assert {place: each.questions for place, each in turns.items()} == {
        (0, 1): (WHERE,),
        (0, 2): (SMOKE, DRINK),
        (1, 0): (),
        (1, 1): (SMOKE,),
        (3, 0): (SMOKE,),
    }
    assert turns[1, 0].decision == "fallback"


def test_a_held_out_failure_names_the_winning_wording_and_why_it_won():
    mislabelled = train(RICH).held_out[-1]

    assert (mislabelled.right, mislabelled.guesses[0].question) == (False, JOB)
    assert mislabelled.variant in ("what do you do for a living", "where do you work")
    assert {"overall meaning", "similar wordings"} <= dict(mislabelled.reasons).keys()


@pytest.mark.parametrize("most_prototypes", [6000, 10])
def test_held_out_predictions_cannot_find_labels_that_are_random(monkeypatch, most_prototypes):
    monkeypatch.setattr(prototypes, "MOST_PROTOTYPES", most_prototypes)
    random, names = np.random.default_rng(0), [question.text for question in CLINIC.questions]
    turns = [("".join(random.choice(list("abcdefghij"), 12)), random.choice(names)) for _ in range(200)]
    # Each is said twice in its dialogue, so a leak within a dialogue would show as well.
    corpus = with_dialogues(CLINIC, *[turns[at : at + 5] * 2 for at in range(0, 200, 5)])

    held_out = [each for each in train(corpus, encoder=None).held_out if each.dialogue is not None]

    assert np.mean([each.right for each in held_out]) < 0.2
    assert np.mean([each.decision == "answer" for each in held_out]) < 0.02


def test_turns_marked_out_of_scope_lower_the_confidence_in_their_like():
    marked = [[Turn(f"do you smoke {food}", out_of_scope=True)] for food in ("fish", "meat", "ham", "cheese", "ribs")]
    before, after = (train(corpus).ranker for corpus in (CLINIC, with_dialogues(CLINIC, *marked)))

    assert ask(before, "do you smoke salmon").decision == "answer"
    assert ask(after, "do you smoke salmon").decision != "answer"
    assert ask(after, "do you smoke").decision == "answer"


def assert_alike_to_rounding(first, second):
    (_, arrays), (_, other_arrays) = first.ranker.to_arrays(), second.ranker.to_arrays()
    for name, array in arrays.items():
        assert array == pytest.approx(other_arrays[name], abs=1e-3), name
    assert first.ranker.scorer.weights == pytest.approx(second.ranker.scorer.weights, abs=1e-3)
    assert first.ranker.thresholds.answer == pytest.approx(second.ranker.thresholds.answer, abs=1e-4)
    for one, other in zip(first.held_out, second.held_out, strict=True):
        assert (one.text, one.decision, one.guesses[0].question) == (
            other.text,
            other.decision,
            other.guesses[0].question,
        )
        assert one.guesses[0].confidence == pytest.approx(other.guesses[0].confidence, abs=1e-4)


def test_the_previous_model_saves_encoding(monkeypatch):
    edited = changed(with_variant(RICH, "are you smoking", SMOKE), DRINK, pattern="(wine)")
    previous, afresh = train(RICH).ranker, train(edited)
    encoded, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda own, texts, done: encoded.append(texts) or encode(own, texts, done))

    again = train(edited, previous=previous)

    assert encoded == [["smoking", "are you smoking"]]
    assert_alike_to_rounding(again, afresh)
    assert same_model(train(edited, previous=train(RICH, encoder=None).ranker).ranker, afresh.ranker)


@pytest.mark.parametrize(
    "edited",
    [
        with_variant(RICH, "are you smoking", SMOKE),
        changed(RICH, WHERE, variants=("where does it hurt",)),
        replace(RICH, questions=(Question("Have you travelled abroad?"), *RICH.questions[::-1])),
        with_dialogues(RICH, *INTERVIEWS[:3], [("what do you do for work", JOB)]),
        with_dialogues(RICH, *INTERVIEWS[1:]),
    ],
)
def test_after_a_small_edit_the_inverse_is_kept_and_the_result_is_that_of_a_training_from_nothing(edited, tmp_path):
    first = train(RICH).ranker
    (tmp_path / "workings").write_bytes(first.workings.to_bytes())
    previous = replace(QuestionRanker.from_arrays(*first.to_arrays()), workings=Workings.read(tmp_path / "workings"))

    again = train(edited, previous=previous)

    assert again.ranker.workings.first is previous.workings.first is not None
    assert_alike_to_rounding(again, train(edited))


def test_workings_that_are_missing_or_cut_short_read_as_none(tmp_path):
    (tmp_path / "short").write_bytes(train(RICH).ranker.workings.to_bytes()[:-9])

    assert Workings.read(tmp_path / "short") == Workings.read(tmp_path / "missing") == Workings()


def test_an_unrelated_question_leaves_other_answers_as_they_were():
    texts = ["where exactly does it hurt", "do you smoke much", "any allergies at all", "what is a quasar"]
    larger = replace(CLINIC, questions=(*CLINIC.questions, Question("Have you travelled abroad?")))

    for before, after in zip(train().ranker.interpret(texts), train(larger).ranker.interpret(texts), strict=True):
        assert (before.decision, before.questions) == (after.decision, after.questions)
        assert before.guesses[0].confidence == pytest.approx(after.guesses[0].confidence, abs=0.05)


def test_a_saved_model_answers_alike_in_a_fresh_process_without_slow_imports(tmp_path):
    ranker = train(RICH).ranker
    meta, arrays = ranker.to_arrays()
    np.savez(tmp_path / "model.npz", allow_pickle=False, meta=json.dumps(meta), **arrays)
    script = (
        "import json, sys, numpy; from ranking.questions import QuestionRanker; saved = numpy.load(sys.argv[1]);"
        "ranker = QuestionRanker.from_arrays(json.loads(str(saved['meta'])), saved);"
        "print(ranker.interpret(['any cigs or a pipe'])); print({'nltk', 'scipy.optimize'} & set(sys.modules))"
    )

    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model.npz"], text=True)

    assert printed.splitlines() == [str(ranker.interpret(["any cigs or a pipe"])), "set()"]
    assert same_model(QuestionRanker.from_arrays(json.loads(json.dumps(meta)), arrays), ranker)


def test_a_model_file_cannot_name_other_classes():
    with pytest.raises(KeyError):
        QuestionRanker.from_arrays({"method": QuestionRanker.method(), "ranker": {"part": "Popen", "args": "true"}}, {})


def test_progress_rises_to_one_and_can_cancel():
    seen = []
    train(RICH, progress=lambda stage, done: seen.append(done))

    def cancel(stage, done):
        if done > 0.5:
            raise InterruptedError(stage)

    assert (seen[0], seen[-1], seen) == (0, 1, sorted(seen))
    with pytest.raises(InterruptedError, match="Learning the questions"):
        train(RICH, progress=cancel)


@pytest.mark.parametrize(("most_groups", "folds"), [(1000, 10), (20, 2)])
def test_a_large_character_is_fitted_on_averages_and_answers_alike(monkeypatch, most_groups, folds):
    texts = ["where exactly does it hurt", "do you smoke much", "any allergies at all"]
    corpus = changed(RICH, SMOKE, variants=tuple(f"do you smoke {n} a day" for n in range(40)))
    exact = train(corpus)
    monkeypatch.setattr(prototypes, "MOST_PROTOTYPES", 1)
    monkeypatch.setattr(examples, "MOST_GROUPS", most_groups)
    monkeypatch.setattr(trials, "ENOUGH_TRIALS", 20)

    large = train(corpus)

    made = examples.Examples.of(corpus)
    assert len(made.held_out_folds) == folds
    assert len(large.ranker.ridge.prototypes) == len({row.group for row in compress(made.rows, made.labelled)})
    assert [x.questions for x in large.ranker.interpret(texts)] == [x.questions for x in exact.ranker.interpret(texts)]
    assert [each.text for each in large.held_out] == [each.text for each in exact.held_out]


def test_a_lower_error_rate_asks_for_more_confidence():
    strict, usual, lax = (train(replace(CLINIC, error_rate=rate)).ranker.thresholds for rate in (0.01, 0.05, 0.2))

    assert strict.answer > usual.answer > lax.answer >= lax.clarify
