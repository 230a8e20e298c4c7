import random

import pytest

from ranking.bank import load_bank
from ranking.interview.asks import MOST_CLAUSES, MOST_ITEMS, split_asks
from ranking.text import plain

BANK = load_bank()
SYMPTOMS = ["fever", "nausea", "dizziness", "chest pain", "night sweats", "weight loss", "wheeze", "constipation"]
QUESTIONS = ["do you smoke", "where do you live", "how long have you had it", "is it sharp", "what makes it worse"]
FILLERS = ["okay", "um", "so", "all right", "yeah, and", "uh, okay"]


def texts(turn):
    return [ask.text for ask in split_asks(turn, BANK)]


@pytest.mark.parametrize(
    ("turn", "asks"),
    [
        ("OK, um, so do do you, uh, smoke at all?", ["do you smoke"]),
        ("Any pain in your arms or legs?", ["any pain in your arms", "any pain in your legs"]),
        ("Any swelling or redness in the knee?", ["any swelling in the knee", "any redness in the knee"]),
        ("Is it sharp or dull?", ["is it sharp or dull"]),
        ("How many cigarettes do you smoke?", ["how many cigarettes do you smoke"]),
        ("When you cough, do you bring anything up?", ["when you cough do you bring anything up"]),
        ("Do you use drugs, like cannabis?", ["do you use drugs like cannabis"]),
        ("Apart from the cough, any fever?", ["any fever"]),
    ],
)
def test_a_turn_is_cut_into_what_it_asks(turn, asks):
    assert texts(turn) == asks


@pytest.mark.parametrize("seed", range(20))
def test_a_list_gives_each_item_with_or_without_punctuation(seed):
    chance = random.Random(seed)
    *first, final = items = chance.sample(SYMPTOMS, chance.randint(2, 5))
    turn = f"{chance.choice(FILLERS)}, have you had any {', '.join(first)} or {final}?"
    for spoken in (turn, plain(turn)):
        assert [ask.frame.subjects for ask in split_asks(spoken, BANK)] == [(item,) for item in items]


@pytest.mark.parametrize("seed", range(20))
def test_fillers_and_punctuation_change_no_question(seed):
    chance = random.Random(seed)
    questions = chance.sample(QUESTIONS, chance.randint(1, 3))
    turn = " ".join(f"{chance.choice(FILLERS)}, {each}?" for each in questions)
    assert texts(turn) == texts(plain(turn)) == texts(turn.upper()) == questions


def test_any_words_give_a_bounded_number_of_asks_and_no_new_word():
    chance = random.Random(0)
    words = [*" ".join([*SYMPTOMS, *QUESTIONS, *FILLERS]).split(), "or", ",", "?", ".", "apart from", "any", "arm"]
    for _ in range(300):
        turn = " ".join(chance.choices(words, k=chance.randint(0, 60)))
        asks = texts(turn)
        assert 1 <= len(asks) <= MOST_CLAUSES * MOST_ITEMS
        assert set(" ".join(asks).split()) <= set(plain(turn).split())
