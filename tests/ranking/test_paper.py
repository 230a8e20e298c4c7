import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from ranking.concepts import ConceptIndex
from ranking.corpus import Concept, Corpus, Question
from ranking.evaluation.experiments import ABLATIONS, paper_experiments
from ranking.loglinear import Candidates
from ranking.paper import resources
from ranking.paper.alignment import align
from ranking.paper.indicators import START, UNKNOWN, lexical, topical
from ranking.paper.overlap import overlap, unweighted, weighted
from ranking.paper.pairs import Pairs, Texts
from ranking.paper.ranker import Comparison, Material, svm_loss
from ranking.text import stem
from tests.ranking.clinic import CLINIC, with_dialogues

SENTENCES = st.lists(st.sampled_from(["pain", "back", "the", "is"]), max_size=32)


def pair(asked, compared):
    return Pairs(Texts.of([asked, compared]), np.array([0]), np.array([1]))


def masks(pairs, keys_of=lambda word: [word]):
    return pairs.matches(pairs.texts.relation(keys_of))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SENTENCES, SENTENCES, st.integers(1, 3))
def test_overlap_agrees_with_counting_by_hand(asked, compared, size):
    pairs = pair(" ".join(asked), " ".join(compared))
    ours, theirs = ([words[at : at + size] for at in range(len(words) - size + 1)] for words in (asked, compared))

    precision, recall, _ = overlap(pairs, masks(pairs), unweighted(pairs.texts, [size]))

    assert precision[0] == pytest.approx(sum(gram in theirs for gram in ours) / max(len(ours), 1), abs=1e-5)
    assert recall[0] == pytest.approx(sum(gram in ours for gram in theirs) / max(len(theirs), 1), abs=1e-5)


def test_idf_takes_a_question_with_its_variants_as_one_document():
    texts = Texts.of(["the pain", "the pain again", "the cough", "a rash"])

    idf, information = weighted(texts, "exact", np.arange(4), np.array([0, 0, 1, 2]))[1]

    assert idf[0, :3] == pytest.approx([np.log(4 / 3), np.log(4 / 2), 0])
    assert information[0, 0] < information[0, 1]


@pytest.mark.parametrize(
    ("asked", "compared", "score"),
    [
        ("the pain is the worst", "the pain is the worst", 1),
        ("back pain", "pain back", 1 - 0.6),
        ("it hurts", "it hurt", 0.8),
        ("pain pain", "pain", 1 / 1.15 * (1 - 0.6)),
        ("bad back ache", "bad back pain now", 2.8 / 3.85 * (1 - 0.6 / 3**0.2)),
        ("cough", "rash", 0),
    ],
)
def test_the_alignment_score_rewards_matches_and_punishes_pieces(asked, compared, score):
    pairs = pair(asked, compared)
    stages = (
        masks(pairs),
        masks(pairs, lambda word: [stem(word)]),
        masks(pairs, lambda word: [word.replace("ache", "pain")]),
    )

    assert align(pairs, stages)[1][0] == pytest.approx(score)


def test_synonyms_are_read_from_wordnet_by_lemma(tmp_path, monkeypatch):
    (tmp_path / "data.noun").write_text("  1 licence\n001 06 n 02 medicine 0 medication 0 000 | a gloss\n")
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.setattr(resources, "synsets", resources.synsets.__wrapped__)

    assert resources.senses("medicines") == resources.senses("medication") == {"001.noun"}


def test_concepts_match_words_that_stems_do_not():
    texts = ["what type of tablet", "what kind of medicine"]
    concepts = ConceptIndex([Concept("medicines", ("tablet", "medicine")), Concept("sort", ("kind", "type"))])
    material = Material.of(texts, np.array([0, 0]), np.arange(2), np.full(2, UNKNOWN), np.array([0]), concepts)

    dense = Comparison.of(material, np.array([1]), np.array([0])).dense

    assert (dense["overlap"][0, 0], dense["concept"][0, 0]) == (0.5, 1)


def test_lexical_features_are_those_of_the_papers_example():
    pairs = pair("what kind of medicine is that", "what type of tablet would that be")

    # Three matches; three and four misses, each in general and for the question.
    assert lexical(pairs, masks(pairs), np.array([0])).nnz == 3 + 2 * (3 + 4)


def test_topic_features_tell_starts_stays_and_moves_apart():
    features = topical(np.array([START, 0, 1, 0, 1, UNKNOWN]), np.array([0, 0, 1, 1, 0, 0]))

    start, stay, other_stay, move, move_back = features.indices
    assert stay == other_stay
    assert len({start, stay, move, move_back}) == 4


def test_the_svms_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    given_data = Candidates(np.full(6, 4), random.normal(size=(24, 3))), random.random((6, 4)) > 0.6
    weights = random.normal(size=3)

    numeric = approx_fprime(weights, lambda at: svm_loss(at, *given_data)[0], 1e-7)

    assert svm_loss(weights, *given_data)[1] == pytest.approx(numeric, abs=1e-4)


def test_the_experiments_print_every_table():
    interviews = [[(f"{q.variants[0]} {word}", q.text) for q in CLINIC.questions] for word in ("sir", "now", "then")]

    printed = paper_experiments(with_dialogues(CLINIC, *interviews))

    cells = [[cell.strip() for cell in line.split("|")] for line in printed.splitlines() if line.startswith("|")]
    accuracy = {row[1]: row[2] for row in cells}
    assert printed.startswith("30 texts, 10 questions, 3 folds.")
    assert all(float(accuracy[name]) > 90 for name in (*ABLATIONS, "Ranking SVM", "Maximum-entropy classifier"))
    assert float(accuracy["Without variants"]) < 90
    assert "10" in accuracy


def test_the_experiments_need_something_to_test_on():
    assert paper_experiments(Corpus((Question("Why?", ("how come",)),))).startswith("1 texts")
    with pytest.raises(ValueError, match="variants or annotated turns"):
        paper_experiments(Corpus((Question("Why?"),)))
