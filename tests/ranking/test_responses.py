import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.corpus import (
    CLARIFY_CLASS,
    FALLBACK_CLASS,
    Concept,
    Condition,
    Corpus,
    Dialogue,
    Intention,
    Question,
    Response,
    Turn,
)
from ranking.exchange import Exchange
from ranking.responses import (
    DEFAULT_FALLBACK,
    ResponseRanker,
    escape_braces,
    fill_slots,
    missing_facts,
    slots_in,
    train_responses,
)

QUESTIONS = tuple(Question(text, response_class=text) for text in ("drugs", "age", "private", "job"))
AGAIN, AFTER = (Condition("asked_again"),), (Condition("after_question", "private"),)


def character(*responses, **parts):
    return Corpus(QUESTIONS, responses=responses, **parts)


def says(text, response_class="drugs", **parts):
    return Response(text, response_class, text, **parts)


def asking(text):
    """The turn's first word is its question."""
    return Exchange(text, (), "answer", (text.split()[0],))


def chat(corpus, *texts):
    ranker, history = train_responses(corpus), []
    for text in texts:
        history.append(ranker.respond(asking(text) if isinstance(text, str) else text, history))
    return history


def replies(corpus, *texts):
    return [exchange.reply for exchange in chat(corpus, *texts)]


def picked(*turns):
    return Dialogue("log", tuple(Turn(text, (text.split()[0],), response=response) for text, response in turns))


def test_texts_that_share_an_intention_take_turns():
    assert replies(character(says("No."), says("Never.")), "drugs", "drugs", "drugs") == ["No.", "Never.", "No."]


def test_conditions_give_a_repeat_and_a_disclosure():
    corpus = character(says("No."), says("As I said.", conditions=AGAIN), says("Well, yes.", conditions=AFTER))

    said = replies(corpus, "drugs", "drugs", "private", "drugs")

    assert said == ["No.", "As I said.", DEFAULT_FALLBACK, "Well, yes."]


@pytest.mark.parametrize(
    ("value", "wanted", "reply"), [("Yes", "yes", "I do."), ("no", "", "I do."), ("no", "yes", "No."), (" ", "", "No.")]
)
def test_a_fact_condition_reads_the_facts(value, wanted, reply):
    conditional = says("I do.", conditions=(Condition("fact", "User", wanted),))

    assert replies(character(says("No."), conditional, facts={"user": value}), "drugs") == [reply]


def test_a_question_that_was_only_offered_unlocks_nothing():
    corpus = character(says("No."), says("Well, yes.", conditions=AFTER))

    assert replies(corpus, Exchange("hm", (), "clarify", ("private", "age")), "drugs") == [
        "Do you mean “private” or “age”?",
        "No.",
    ]


def test_an_unfilled_slot_is_never_said_and_the_gap_is_shown():
    corpus = character(
        says("I am {Age}.", "age"), says("I am a {job}.", "job"), says("Pardon?", FALLBACK_CLASS), facts={"age": "45"}
    )

    (exchange,) = chat(corpus, Exchange("age and job", (), "answer", ("age", "job")))

    assert (exchange.reply, exchange.unanswered) == ("I am 45. Pardon?", ("job",))


def test_two_questions_get_both_replies_and_their_tags():
    corpus = character(says("No.", tags=("Nod",)), says("Forty.", "age", tags=("Smile",)))

    (exchange,) = chat(corpus, Exchange("both", (), "answer", ("drugs", "age")))

    assert (exchange.reply, exchange.responses, exchange.tags) == ("No. Forty.", ("No.", "Forty."), ("Nod", "Smile"))


def test_clarifying_and_falling_back_are_in_the_patients_voice():
    corpus = character(
        says("Eh, {options}?", CLARIFY_CLASS),
        says("What?", FALLBACK_CLASS),
        says("Lost me again.", FALLBACK_CLASS, conditions=AGAIN),
    )
    lost = Exchange("zzz", (), "fallback", ())

    assert replies(corpus, Exchange("x", (), "clarify", ("{age}",)), lost, lost) == [
        "Eh, “{age}”?",
        "What?",
        "Lost me again.",
    ]


def test_the_concepts_in_a_turn_are_its_focus_with_no_training():
    corpus = character(
        says("No pills.", intention=Intention(focus=("pill",))),
        says("No weed.", intention=Intention(focus=("cannabis",))),
        concepts=(Concept("cannabis", ("joint",)),),
    )

    first, second = chat(corpus, "drugs like joints", "age")

    assert (first.reply, first.focus, second.known) == ("No weed.", ("cannabis",), ("cannabis",))


@pytest.mark.parametrize(
    "first",
    [{}, {"intention": Intention(speech_act="deny")}, {"conditions": (Condition("first_time"),)}],
    ids=["alike", "other intention", "conditional"],
)
def test_one_pick_changes_the_choice(first):
    corpus = character(says("No.", **first), says("Never."))
    taught = replace(corpus, dialogues=(picked(("drugs ever", "Never.")),))

    assert replies(corpus, "drugs ever") == ["No."]
    assert replies(taught, "drugs  EVER?") == ["Never."]
    assert replies(taught, "age", "drugs ever")[1] == "Never."


def test_one_pick_outweighs_many_for_its_own_dialogue():
    corpus = character(
        says("No.", intention=Intention(speech_act="deny")), says("Why ask?", intention=Intention(speech_act="deflect"))
    )
    dialogues = (*[picked(("drugs ever", "No."))] * 30, picked(("age", ""), ("drugs ever", "Why ask?")))

    assert replies(replace(corpus, dialogues=dialogues), "age", "drugs ever")[1] == "Why ask?"
    assert replies(replace(corpus, dialogues=dialogues), "drugs ever") == ["No."]


def test_picks_among_blank_intentions_follow_the_wording():
    dialogues = (picked(("drugs right now", "Not now.")), picked(("drugs at college", "Back then.")))
    corpus = character(says("No."), says("Not now."), says("Back then."), dialogues=dialogues)

    assert [replies(corpus, text)[0] for text in ("drugs in college", "drugs now")] == ["Back then.", "Not now."]


def test_a_pick_neither_breaks_a_condition_nor_silences_a_repeat():
    responses = says("No."), says("Never."), says("As I said.", conditions=AGAIN), says("Yes.", conditions=AFTER)
    dialogues = picked(("drugs", "Never.")), picked(("drugs truly", "Yes."))

    assert replies(character(*responses, dialogues=dialogues[:1]), "drugs", "drugs") == ["Never.", "As I said."]
    assert replies(character(*responses, dialogues=dialogues), "drugs truly") != ["Yes."]


def test_a_history_from_another_model_is_harmless():
    history = [Exchange("old", (), "answer", ("gone",), responses=("lost",))]

    assert train_responses(character(says("No."))).respond(asking("drugs"), history).reply == "No."


def test_the_explanation_says_why_each_response_won_lost_or_was_ruled_out():
    corpus = character(
        says("No."), says("As I said.", conditions=AGAIN), says("Yes.", conditions=AFTER), says("{dose}")
    )
    first, second = chat(corpus, "drugs", "drugs")

    candidates = train_responses(corpus).explain(second, [first])

    assert [(one.text, one.outcome, one.reason) for one in candidates] == [
        ("As I said.", "won", "It is meant to be said when it is asked again; its rival has been said before."),
        (
            "No.",
            "lost",
            "Another suits better: it is meant to be said when it is asked again; its rival has been said before.",
        ),
        ("{dose}", "ruled out", "No fact fills {dose}."),
        ("Yes.", "ruled out", "It is said only after “private”."),
    ]
    assert sum(one.probability for one in candidates) == pytest.approx(1)


def test_a_saved_ranker_chooses_as_before():
    turns = [Turn(f"drugs {word}", ("drugs",), False, word, (word,), (word,)) for word in ("pills", "weed") * 4]
    responses = [says(word, intention=Intention(focus=(word,))) for word in ("pills", "weed")]
    ranker = train_responses(character(*responses, dialogues=tuple(Dialogue("", (turn,)) for turn in turns)))
    meta, arrays = ranker.to_arrays()

    loaded = ResponseRanker.from_arrays(json.loads(json.dumps(meta)), arrays)

    assert loaded.respond(asking("drugs or weed")).reply == "weed"
    assert loaded.explain(asking("drugs or weed")) == ranker.explain(asking("drugs or weed"))


def test_slots_are_plain_substitution():
    text = "{First name} {{is}} {age} {age.__class__}"

    assert slots_in(text) == ("First name", "age", "age.__class__")
    assert missing_facts(text, {"first_name": "Al", "age": ""}) == ("age", "age.__class__")
    assert fill_slots("{a} {{b}}", {"a": "{b}", "b": "no"}) == "{b} {b}"


@settings(derandomize=True, max_examples=200)
@given(st.text("{}a ", max_size=12))
def test_any_text_can_be_said_literally(text):
    assert (slots_in(escape_braces(text)), fill_slots(escape_braces(text), {"a": "x"})) == ((), text)


def test_a_pick_is_not_said_once_its_question_has_another_class():
    corpus = character(says("No."), says("Forty.", "age"), dialogues=(picked(("drugs ever", "Forty.")),))

    assert replies(corpus, "drugs ever") == ["No."]


def test_a_fact_that_names_a_concept_is_spoken_as_words():
    assert fill_slots("My {site}, {days}.", {"site": "~sore_knee", "days": "~5 days"}) == "My sore knee, ~5 days."
