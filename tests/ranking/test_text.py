import pytest

from ranking.spelling import Speller
from ranking.text import asked_part, tidy, two_part_readings, words_of


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("i'm sorry, mr. wilkins. where does it hurt?", "where does it hurt"),
        ("okay, so what do you do", "what do you do"),
        ("good morning sir how are you today", "how are you today"),
        ("hi can you tell me where it hurts", "can you tell me where it hurts"),
        ("when you sit, does it get worse", "does it get worse"),
        ("where does it hurt? thanks", "where does it hurt"),
        ("where does it hurt? take your time", "where does it hurt"),
        ("tell me more. thank you", "tell me more"),
        ("i will examine you. thank you so much", "i will examine you"),
        ("ok then", "ok then"),
        ("?", "?"),
    ],
)
def test_the_asked_part_drops_the_preamble(text, asked):
    assert asked_part(text) == asked


def test_the_second_half_of_a_double_question_borrows_the_opening():
    assert two_part_readings("do you have a cough or rash") == [
        ("do you have a cough", "do you have a rash"),
        ("do you have a cough", "do you rash"),
    ]
    assert two_part_readings("i see. my name is sam and i am a student") == []


def test_words_ignore_case_width_accents_and_contractions():
    assert words_of(tidy("  What’s your ＣＡＦÉ?\n")) == ["what", "is", "your", "cafe"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("any diahrrea", "any diarrhea"),
        ("doyou smoek", "do you smoke"),
        ("do you smote", "do you smote"),
        ("dyspnea or hypotensives", "dyspnea or hypotensives"),
    ],
)
def test_only_misspellings_of_the_characters_own_words_are_corrected(typed, meant):
    speller = Speller(dict.fromkeys(["do", "you", "smoke", "diarrhea", "hypertensives"], 5))

    assert speller.correct(typed) == meant


def test_abbreviations_and_contractions_are_not_misspellings():
    speller = Speller(dict.fromkeys(["sit", "cold", "is", "that", "your", "done", "the", "back", "pain", "have"], 5))

    assert speller.correct("sti copd ibs thats youre dont") == "sti copd ibs thats youre dont"
    assert speller.correct("habe teh bak apin") == "have the back pain"
