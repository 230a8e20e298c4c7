"""A small model-written character, and short ways to train and ask it."""

from dataclasses import replace

from ranking.corpus import Corpus, Dialogue, Question, Turn
from ranking.encoder import load_encoder
from ranking.exchange import Exchange, Guess
from ranking.questions import train_questions

WHERE, SMOKE, DRINK = "Where is the pain?", "Do you smoke?", "Do you drink alcohol?"
ALLERGIES, IBUPROFEN, JOB = "Do you have any allergies?", "Do you take ibuprofen?", "What is your job?"
COUGH, RASH = "Do you have a cough?", "Do you have a rash?"
COUGH_START, RASH_START = "When did the cough start?", "When did the rash start?"

CLINIC = Corpus(
    (
        Question(WHERE, ("where does it hurt", "show me the sore spot", "which part of your back aches")),
        Question(SMOKE, ("are you a smoker", "do you use tobacco", "any cigarettes")),
        Question(DRINK, ("do you drink", "how much beer or wine do you have", "any alcohol")),
        Question(ALLERGIES, ("are you allergic to anything", "any drug allergies")),
        Question(IBUPROFEN, ("have you been using ibuprofen",)),
        Question(JOB, ("what do you do for a living", "where do you work")),
        Question(COUGH, ("have you been coughing",)),
        Question(RASH, ("any spots on your skin",)),
        Question(COUGH_START, ("how long have you been coughing",)),
        Question(RASH_START, ("how long has the rash been there",)),
    )
)


def changed(corpus, name, **changes):
    return replace(corpus, questions=tuple(replace(q, **changes) if q.text == name else q for q in corpus.questions))


def with_variant(corpus, text, *names):
    questions = (replace(q, variants=(*q.variants, text)) if q.text in names else q for q in corpus.questions)
    return replace(corpus, questions=tuple(questions))


def with_dialogues(corpus, *dialogues):
    """A turn is a `Turn`, or its text followed by its questions."""
    made = (
        Dialogue(str(number), tuple(x if isinstance(x, Turn) else Turn(x[0], tuple(x[1:])) for x in turns))
        for number, turns in enumerate(dialogues)
    )
    return replace(corpus, dialogues=tuple(made))


def train(corpus=CLINIC, **options):
    return train_questions(corpus, **{"encoder": load_encoder(), **options})


def ask(ranker, text, *history):
    return ranker.interpret([text], [history])[0]


def answered(question, text="", response=""):
    return Exchange(text or question, (Guess(question, 1.0),), "answer", (question,), responses=(response,))


def offered(*questions):
    return Exchange("hm", tuple(Guess(question, 0.4) for question in questions), "clarify", questions)
