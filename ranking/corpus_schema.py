"""A corpus as JSON. Models are rebuilt from it, so an entry may be added, with a default, but never dropped."""

from typing import Any

from ranking.corpus import BankEntry, Concept, Condition, Corpus, Dialogue, Intention, Question, Response, Turn
from ranking.packing import Part, Schema

PARTS = (
    Part(
        "corpus",
        Corpus,
        "questions dialogues responses concepts replacements facts error_rate bank bank_extension withheld",
    ),
    Part("question", Question, "id text variants topic response_class pattern follows label"),
    Part("dialogue", Dialogue, "name turns"),
    Part("turn", Turn, "text questions out_of_scope response focus known matched"),
    Part("response", Response, "name response_class text intention conditions tags"),
    Part("intention", Intention, "topic focus speech_act grounding_act attributes"),
    Part("condition", Condition, "kind subject value"),
    Part("bank_entry", BankEntry, "kind name parent names wordings says"),
    Part("concept", Concept, "name members exclusions named"),
)
SCHEMA = Schema(*PARTS)


def corpus_to_json(corpus: Corpus) -> dict[str, Any]:
    return SCHEMA.pack(corpus)[0]


def corpus_from_json(saved: dict[str, Any]) -> Corpus:
    return SCHEMA.unpack(saved, {})
