"""The paper's experiments on any character: the feature ablation, two other learners, variants, and confidence."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ranking.copies import copy_groups
from ranking.corpus import Corpus
from ranking.encoder import Encoder
from ranking.evaluation.folds import FOLDS
from ranking.evaluation.statistics import mcnemar
from ranking.evaluation.tables import format_table
from ranking.features.terms import letter_vectors
from ranking.loglinear import Booleans, Floats, Integers
from ranking.paper.classifier import classify
from ranking.paper.indicators import START, UNKNOWN
from ranking.paper.ranker import FAMILIES, Comparison, Material
from ranking.paper.resources import synsets
from ranking.questions import Progress
from ranking.questions.examples import Examples
from ranking.questions.lexicon import Rules
from ranking.threads import one_blas_thread

BASELINE, DENSE, BEST = "LexOverlap", "LexOverlap+concept+weighting", "Full-no-meteor"
ABLATIONS = {
    "Align": ("align",),
    BASELINE: ("overlap",),
    "LexOverlap+lex": ("overlap", "lex"),
    "LexOverlap+topic": ("overlap", "topic"),
    "LexOverlap+align": ("overlap", "align"),
    "LexOverlap+weighting": ("overlap", "weighting"),
    "LexOverlap+concept": ("overlap", "concept"),
    DENSE: ("overlap", "concept", "weighting"),
    "Full": FAMILIES,
    BEST: ("overlap", "weighting", "concept", "lex", "topic"),
}
CLASSIFIER, SVM, NO_VARIANTS = "Maximum-entropy classifier", "Ranking SVM", "Without variants"


@one_blas_thread()
def paper_experiments(
    corpus: Corpus, *, encoder: Encoder | None = None, folds: int = FOLDS, progress: Progress | None = None
) -> str:
    """Printable tables, cross-validated by dialogue, or by variant if no turn is annotated.

    The `encoder` only groups the questions into topics, for a character that has none.
    As in the paper, the topic before a turn is the annotated one, and every scored text has one question.
    """
    material, scored = _material(corpus, encoder)
    if not scored.any():
        raise ValueError("The experiments need variants or annotated turns to test on, and this character has none.")
    if folds < 2:
        raise ValueError("The experiments need at least two folds.")
    fold_of = np.full(len(scored), -1)
    fold_of[scored] = np.unique(material.groups[scored], return_inverse=True)[1] % folds
    names, asked = np.split(np.arange(len(scored)), [len(corpus.questions)])
    guesses = {name: np.zeros(len(scored), dtype=int) for name in (*ABLATIONS, CLASSIFIER, SVM, NO_VARIANTS)}
    confidences = np.zeros(len(scored))
    without_variants = Comparison.of(material, asked, names)
    for fold in range(fold_of.max() + 1):
        if progress:
            progress(f"Fold {fold + 1} of {fold_of.max() + 1}", fold / (fold_of.max() + 1))
        test, variants, training = fold_of == fold, np.flatnonzero(fold_of != fold), fold_of[asked] != fold
        comparison = Comparison.of(material, asked, variants)
        for name, families in ABLATIONS.items():
            guesses[name][test], probabilities = comparison.predict(families, training)
            if name == BEST:
                confidences[test] = probabilities
        guesses[SVM][test] = comparison.predict(ABLATIONS[BEST], training, svm=True)[0]
        # The sparse families would learn the variants' words by another road.
        guesses[NO_VARIANTS][test] = without_variants.predict(ABLATIONS[DENSE], training)[0]
        guesses[CLASSIFIER][test] = classify(material, variants, np.flatnonzero(test))
    right = {name: (guessed == material.questions)[scored] for name, guessed in guesses.items()}
    has_topics = any(question.topic for question in corpus.questions)
    notes = [
        f"{scored.sum():,} texts, {len(names):,} questions, {fold_of.max() + 1} folds.",
        "Synonyms: WordNet." if synsets() else "Synonyms: none. Install WordNet, or name its folder in WNSEARCHDIR.",
        f"Concepts: {len(corpus.concepts):,}.",
        f"Topics: {material.topics.max() + 1}, {'as authored' if has_topics else 'by clustering the questions'}.",
    ]
    tables = [
        _against("Features", right, list(ABLATIONS), BASELINE),
        _against("Learner", right, [BEST, CLASSIFIER, SVM], BEST),
        _against("Variants", right, [DENSE, NO_VARIANTS], DENSE),
        _deciles(confidences[scored], right[BEST]),
    ]
    return "\n\n".join([" ".join(notes), *tables])


def _material(corpus: Corpus, encoder: Encoder | None) -> tuple[Material, Booleans]:
    """The labelled texts, and which of them to score."""
    rows, topics = Examples.of(corpus).rows, _topics(corpus, encoder)
    kept = [i for i, row in enumerate(rows) if row.questions]

    def topic_before(i: int) -> int:
        if not rows[i].position:
            return UNKNOWN if rows[i].position is None else START
        return topics[rows[i - 1].questions[-1]] if rows[i - 1].questions else UNKNOWN

    copies = copy_groups(corpus.dialogues)
    groups = np.array([i if (dialogue := rows[i].dialogue) is None else len(rows) + copies[dialogue] for i in kept])
    rules = Rules.of(corpus)
    material = Material.of(
        [rules.named.replace(rows[i].turn.text) for i in kept],
        np.array([rows[i].questions[0] for i in kept]),
        groups,
        np.array([topic_before(i) for i in kept]),
        topics,
        rules.all_concepts,
    )
    turns = groups >= len(rows)
    return material, turns if turns.any() else groups >= len(corpus.questions)


def _topics(corpus: Corpus, encoder: Encoder | None) -> Integers:
    topics = [question.topic for question in corpus.questions]
    if any(topics) or len(topics) < 3:
        return np.unique(topics, return_inverse=True)[1]
    names = [question.text for question in corpus.questions]
    vectors = encoder.encode(names) if encoder else letter_vectors(names)
    return fcluster(linkage(vectors, "ward"), round(len(names) ** 0.5), "maxclust").astype(int) - 1


def _against(title: str, right: dict[str, Booleans], names: Sequence[str], reference: str) -> str:
    rows = []
    for name in names:
        test = mcnemar(right[reference], right[name])
        against = ["", "", ""] if name == reference else [str(test.fixed), str(test.broken), f"{test.p_value:.2g}"]
        rows.append([name, f"{100 * right[name].mean():.1f}", *against])
    return format_table([title, "Accuracy", "Fixed", "Broken", "McNemar p"], rows)


def _deciles(confidences: Floats, right: Booleans) -> str:
    parts = np.array_split(np.argsort(-confidences, kind="stable"), min(10, len(right)))
    rows = [
        [str(number), f"{100 * confidences[part].mean():.1f}", f"{100 * right[part].mean():.1f}"]
        for number, part in enumerate(parts, start=1)
    ]
    return format_table([f"Decile ({BEST})", "Best variant's probability", "Accuracy"], rows)
