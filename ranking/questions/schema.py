"""How a question ranker is saved: its parts, and everything in the code that its weights were fitted to.

A saved ranker is used only while all of this is the same. Otherwise its model is trained again from its corpus.
"""

from typing import Any

from ranking import encoder_files, text
from ranking.bank import BANKS
from ranking.bank.files import bank_digest
from ranking.corpus_schema import PARTS as CORPUS_PARTS
from ranking.encoder import EncoderIdentity
from ranking.features import dialogue, meaning, patterns, terms, words
from ranking.features.concepts import ConceptProfiles
from ranking.interview.network import weights_digest
from ranking.packing import Part, Schema
from ranking.questions import experts, kernel, reading, scorer, second_opinion
from ranking.questions.banked import Banked
from ranking.questions.lexicon import Lexicon, Rules
from ranking.questions.store import VectorStore
from ranking.questions.thresholds import Thresholds
from ranking.spelling import Speller

REVISION = 4
"""Raise it when a text is read, or a feature computed, in another way, and none of the settings below shows that."""

PARTS = (
    Part("thresholds", Thresholds, "answer clarify"),
    Part("reader", reading.Reader, "lexicon store vocabulary emphasis matches by_clauses"),
    Part("lexicon", Lexicon, "rules speller stand_ins"),
    Part("rules", Rules, "concepts replacements facts patterns"),
    *CORPUS_PARTS,
    Part("banked", Banked, "content store alike weights refused"),
    Part("speller", Speller, "counts"),
    Part("vector_store", VectorStore, "encoder strings vectors"),
    Part("encoder", EncoderIdentity, "name revision digest"),
    Part("vocabulary", words.Vocabulary, "places vectors likeness"),
    Part("ridge", kernel.Ridge, "prototypes members coefficients"),
    Part("points", kernel.Points, "dense terms context"),
    Part("experts", experts.Experts, "centroids answers words concepts patterns flow transitions wordings turns"),
    Part("centroids", meaning.Centroids, "centre whitening whitened plain"),
    Part("word_profiles", words.WordProfiles, "weights users typical"),
    Part("concept_profiles", ConceptProfiles, "weights profiles"),
    Part("pattern_records", patterns.PatternRecords, "precision silence"),
    Part("authored_flow", dialogue.AuthoredFlow, "topics follows responses"),
    Part("transitions", dialogue.Transitions, "pairs pair_counts cues cue_counts shares"),
    Part("second_opinion", second_opinion.SecondOpinion, "store ridge centroids"),
    Part(
        "scorer",
        scorer.Scorer,
        "weights calibration off_topic_closeness",
        labels={"weights": list(experts.COLUMN), "calibration": scorer.CALIBRATION_FEATURES},
    ),
)


def method(schema: Schema) -> dict[str, Any]:
    """As JSON values. The settings are those that answering reads; those that only training reads need no place."""
    return {
        "revision": REVISION,
        "parts": schema.layout,
        "banks": {name: bank_digest(name) for name in BANKS},
        "shared_weights": weights_digest(),
        "priors": {feature.name: feature.prior for feature in experts.FEATURES},
        "settings": {
            "max_characters": text.MAX_CHARACTERS,
            "max_tokens": encoder_files.MAX_TOKENS,
            "encoder_conversion": encoder_files.CONVERSION,
            "term_columns": terms.HALF,
            "letter_dimensions": terms.LETTER_DIMENSIONS,
            "piece_weight": terms.PIECE_WEIGHT,
            "stem_weight": terms.STEM_WEIGHT,
            "small_word_weight": terms.SMALL_WORD_WEIGHT,
            "meaning_weight": kernel.MEANING_WEIGHT,
            "context_weight": kernel.CONTEXT_WEIGHT,
            "context_dimensions": kernel.CONTEXT_DIMENSIONS,
            "context_fading": list(reading.CONTEXT_FADING),
            "neighbour_sharpness": kernel.SHARPNESS,
            "unrelated_words": words.UNRELATED,
            "recent_question_fading": dialogue.FADING.tolist(),
            "transition_smoothing": dialogue.SMOOTHING,
            "shortlist": experts.SHORTLIST,
            "shortlist_bonus": experts.POINTED_AT_BONUS,
            "log_kernel": [experts.LOG_KERNEL_SCALE, experts.LOG_KERNEL_FLOOR],
            "closeness_weights": dict(experts.CLOSENESS_WEIGHTS),
            "typical_closeness": scorer.TYPICAL_CLOSENESS,
            "off_topic_softness": scorer.OFF_TOPIC_SOFTNESS,
            "second_opinion_below": second_opinion.SURE,
        },
    }
