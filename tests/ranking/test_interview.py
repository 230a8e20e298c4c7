"""A patient with the bank, on its first day, through `train` and `Model.answer`."""

from dataclasses import replace

import pytest

from ranking import BankEntry, Corpus, Dialogue, Intention, Model, Question, Response, Turn, load_encoder, train
from ranking.bank import Line, describe_lines, load_bank
from ranking.evaluation import evaluate_questions
from ranking.inbox import order_inbox, read_logs

SCRIPT = {
    "opening": Line("PC", "Opening line", "I've got a bad pain in my left leg."),
    "onset": Line("HPC", "Onset", "It began three days ago."),
    "site": Line("HPC", "Site", "It's at the back of my left calf."),
    "character": Line("HPC", "Character", "It's a deep, heavy ache."),
    "worse": Line("HPC", "Exacerbating factors", "Walking makes it worse."),
    "better": Line("HPC", "Relieving factors", "Putting my feet up helps."),
    "fever": Line("Systems", "Fever", "Yes, I was a bit hot last night."),
    "weight": Line("Systems", "Weight loss", "I've lost half a stone since spring."),
    "bowels": Line("Systems", "Change in bowel habit", "No, I go once a day."),
    "cough": Line("Systems", "Cough", "No."),
    "conditions": Line("PMH", "Conditions", "I have diabetes."),
    "medicines": Line("DH", "Medications", "I take metformin."),
    "otc": Line("DH", "OTC", "I buy cod liver oil."),
    "allergy": Line("DH", "Allergies", "Yes, I'm allergic to penicillin."),
    "family": Line("FH", "Family history", "My father had a stroke."),
    "smoking": Line("SH", "Smoking", "Yes, ten a day."),
    "job": Line("SH", "Occupation", "I drive a lorry."),
}


def patient(**changes):
    rows = list(zip(SCRIPT, SCRIPT.values(), describe_lines(load_bank(), list(SCRIPT.values())), strict=True))
    questions = [Question(d.question, (), line.heading, key, id=key, label=line.label) for key, line, d in rows]
    responses = [Response(key, key, line.words, Intention(d.subject, (d.aspect,))) for key, line, d in rows]
    return replace(Corpus(tuple(questions), responses=tuple(responses), bank="history"), **changes)


def trained(corpus):
    return train(corpus, encoder=load_encoder()).model


@pytest.fixture(scope="module")
def model():
    return trained(patient(withheld=("O/E: marked swelling. Diagnosis: DVT.",)))


def last(model, *texts):
    return model.answer_dialogues([texts])[0][-1]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("Hello, I'm Sam, one of the students. What's brought you along today?", ["opening"]),
        ("OK, um, and how how long has that been going on for?", ["onset"]),
        ("three days okay and where exactly do you feel it", ["site"]),
        ("Does anything make it better or worse?", ["better", "worse"]),
        ("do you smoke what do you do for work", ["smoking", "job"]),
        ("are you on any medicaton", ["medicines"]),
    ],
)
def test_a_turn_is_understood_as_people_speak_it(model, text, questions):
    assert list(last(model, text).questions) == questions


@pytest.mark.parametrize("text", ["Any fever, night sweats or weight loss?", "any fever night sweats or weight loss"])
def test_a_list_gets_every_part(model, text):
    exchange = last(model, text)
    assert (exchange.questions, exchange.denied) == (("fever", "weight"), ("night sweats",))
    assert exchange.reply == (
        "I was a bit hot last night. I've lost half a stone since spring. No trouble with night sweats."
    )


@pytest.mark.parametrize(
    ("text", "decision", "act"),
    [
        ("Have you had any headaches?", "answer", "deny"),
        ("Is your hearing all right?", "answer", "normal"),
        ("Okay.", "answer", "listening"),
        ("Good morning!", "answer", "greeting"),
        ("I'm so sorry to hear that.", "answer", "sympathy"),
        ("Who do you live with?", "fallback", "not-sure"),
        ("asdf qwer", "clarify", "ask-back"),
        ("Is there any swelling?", "fallback", "not-sure"),
    ],
)
def test_what_no_line_answers_gets_the_banks_reply(model, text, decision, act):
    exchange = last(model, text)
    assert (exchange.decision, exchange.acts, exchange.questions) == (decision, (act,), ())
    assert exchange.reply == load_bank().replies[f"({act})"]
    assert exchange.guesses
    assert (exchange.certainty > 0) == (decision == "answer")


@pytest.mark.parametrize("text", ["", "?", "🍕", "um " * 2000, "or, and, or", "\ud800"])
def test_any_text_gets_a_reply_and_guesses(model, text):
    exchange = last(model, text, text)
    assert exchange.reply
    assert exchange.guesses


def test_nothing_is_denied_that_a_line_affirms(model):
    assert last(model, "Do you take cod liver oil?").questions == ("otc",)
    assert last(model, "Are you diabetic?").questions == ("conditions",)
    assert "deny" not in last(model, "What brings you in?", "Any other symptoms?").acts


def test_a_near_miss_gets_no_line(model):
    assert not last(model, "does your wife smoke").questions
    assert last(model, "Have you ever had a stroke?").acts == ("deny",)
    assert "fever" not in last(model, "has your son had a fever").questions


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Any allergies?", "Yes, I'm allergic to penicillin."),
        ("Are you allergic to morphine?", "I'm allergic to penicillin."),
        ("Are your bowels normal?", "I go once a day."),
        ("Are you a smoker?", "Yes, ten a day."),
        ("How much do you smoke?", "Ten a day."),
        ("You don't smoke, do you?", "Ten a day."),
        ("Any coughing?", "No."),
    ],
)
def test_a_leading_yes_or_no_fits_or_is_left_off(model, text, reply):
    assert last(model, text).reply == reply


def test_a_follow_up_keeps_its_subject(model):
    assert last(model, "What brings you in?", "When did that start?").questions == ("onset",)
    assert "onset" not in last(model, "What brings you in?", "Any other conditions?", "When did that start?").questions


def test_anything_else_goes_on_with_the_subject_and_then_ends(model):
    chat = model.answer_dialogues([["Do you take any medicines?", "Anything else?", "Anything else?"]])[0]
    assert [each.questions or each.acts for each in chat] == [("medicines",), ("otc",), ("nothing-more",)]
    assert SCRIPT[last(model, "What brings you in?", "Tell me more.").questions[0]].heading == "HPC"


def test_the_last_reply_is_repeated_on_request(model):
    exchange = last(model, "What's your job?", "Sorry, could you repeat that?")
    assert (exchange.reply, exchange.acts) == ("I drive a lorry.", ("repeat",))


def test_a_patient_in_doubt_names_no_question(model):
    never_sure = replace(model.questions, thresholds=replace(model.questions.thresholds, answer=1.1))
    exchange = replace(model, questions=never_sure).answer("how long have you had this")
    assert (exchange.decision, exchange.questions) == ("clarify", ())
    assert exchange.reply == load_bank().replies["(ask-back)"]


def test_a_saved_patient_gives_the_same_replies(model):
    texts = [["What's wrong?", "Since when?", "Any rash or fever?", "Thanks."]]
    assert Model.from_bytes(model.to_bytes()).answer_dialogues(texts) == model.answer_dialogues(texts)


def test_an_author_overrides_defaults_and_extends_the_bank():
    corpus = patient(bank_extension=(BankEntry("topic", "smoking", names=("durries",)),))
    own = Response("no", "(deny)", "Nah, mate."), Response("nor", "(deny-part)", "Never had {subject}.")
    model = trained(replace(corpus, responses=(*corpus.responses, *own)))
    assert last(model, "Any headaches?").reply == "Nah, mate."
    assert last(model, "Any fever or nausea?").reply.endswith("Never had nausea.")
    assert last(model, "Any durries?").questions == ("smoking",)


def test_variants_and_annotations_improve_on_the_shared_weights(model):
    turns = Turn("Do you do the long hauls?", ("job",)), Turn("Do you ever smoke fish?", out_of_scope=True)
    corpus = patient(dialogues=(Dialogue("1", turns), Dialogue("2", (Turn("Where's it sore?", ("site",)),))))
    questions = [replace(q, variants=("is the belt any looser",)) if q.id == "weight" else q for q in corpus.questions]
    corpus = replace(corpus, questions=tuple(questions))
    training = train(corpus, encoder=load_encoder())
    taught = {"do you do long hauls": ("job",), "Is the belt looser?": ("weight",), "do you ever smoke fish": ()}
    assert {text: last(training.model, text).questions for text in taught} == taught
    assert {text: last(model, text).questions for text in taught} != taught
    assert last(training.model, "Any headaches?").acts == ("deny",)

    assert [each.right for each in training.held_out][-1]
    assert len(training.held_out) == 4
    assert evaluate_questions(corpus, encoder=load_encoder(), folds=2).accuracy > 0
    wording, reasons = training.model.questions.explain("is your belt any looser")
    assert (wording, bool(reasons)) == ("is the belt any looser", True)
    chats = read_logs(training.model.questions, [["Do you smoke?", "Who do you live with?"]])
    assert order_inbox(training.model.questions, chats, [(0, 0), (0, 1)])[0].turns == ((0, 1),)


def test_a_sheet_with_no_labels_works_with_no_encoder():
    corpus = patient()
    sheet = replace(
        corpus,
        questions=tuple(replace(each, label="") for each in corpus.questions),
        responses=tuple(replace(each, intention=Intention()) for each in corpus.responses),
    )
    model = train(sheet, encoder=None).model
    assert last(model, "Okay, and have you had a temperature?").questions == ("fever",)
    assert last(model, "Any palpitations?").acts == ("deny",)


def test_one_question_is_enough():
    model = train(Corpus((Question("Do you smoke?"),), bank="history"), encoder=None).model
    assert last(model, "do you smoke").questions == ("Do you smoke?",)
