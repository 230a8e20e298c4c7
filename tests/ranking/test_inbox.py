from dataclasses import replace

from ranking import Corpus, Exchange, Guess, Question, train
from ranking.evaluation.error_kinds import ErrorSorter
from ranking.inbox import order_inbox, read_logs
from ranking.questions import HeldOut, Thresholds

CORPUS = Corpus((Question("Do you smoke?"), Question("Do you drink?"), Question("Any allergies?")))


def read_as(text, question, confidence):
    return Exchange(text, (Guess(question, confidence),), "answer" if confidence > 0.7 else "fallback", ())


def ordered(*chats):
    places = [(d, p) for d, chat in enumerate(chats) for p in range(len(chat))]
    groups = order_inbox(train(CORPUS, encoder=None).model.questions, chats, places)
    return [[chats[d][p].text for d, p in group.turns] for group in groups]


def test_a_doubt_that_many_share_comes_first_and_a_sure_turn_last():
    chat = [
        read_as("are you a smoker", "Do you smoke?", 0.99),
        read_as("ever had hives from pills", "Any allergies?", 0.5),
        read_as("What's your usual tipple?", "Do you drink?", 0.5),
        read_as("whats your usual  tipple", "Do you drink?", 0.5),
    ]

    assert ordered(chat) == [[chat[2].text, chat[3].text], [chat[1].text], [chat[0].text]]


def test_an_unclear_follow_up_is_grouped_only_after_the_same_question():
    def after(question):
        return [read_as(question, question, 0.99), read_as("how much", "Do you drink?", 0.4)]

    groups = ordered(after("Do you smoke?"), after("Do you drink?"), after("Do you drink?"))

    assert sorted(len(group) for group in groups if group[0] == "how much") == [1, 2]


def test_an_okay_in_an_old_log_accepts_no_clarification():
    ranker = replace(train(CORPUS, encoder=None).model.questions, thresholds=Thresholds(answer=1.0, clarify=0.0))
    texts = [["do you smoke", "okay"]]

    assert ranker.interpret_dialogues(texts)[0][1].decision == "answer"
    assert read_logs(ranker, texts)[0][1].decision != "answer"


def test_each_kind_of_error_is_told_apart():
    def failure(text, truth, guess, confidence=0.5, variant=""):
        return HeldOut(text, (truth,) if truth else (), 0, 0, (Guess(guess, confidence),), "answer", variant)

    smoke, drink, allergies = (question.text for question in CORPUS.questions)
    known = ["do you like a beer", "do you like wine", "any beer or wine", "are you ever on the wagon", "like a wagon"]
    cases = {
        ("scope", ""): failure("what is the time", None, smoke),
        ("twins", ""): failure("allergic to smoke", allergies, smoke),
        ("label", ""): failure("do you smoke at all", drink, smoke, 0.95),
        ("few", ""): failure("do you ever light up", smoke, drink),
        ("word", "absinthe"): failure("do you like absinthe", drink, smoke),
        ("context", ""): failure("do you like it", drink, smoke),
        ("overlap", ""): failure("do you ever smoke a beer", drink, smoke, variant="do you ever smoke"),
        ("world", ""): failure("are you on the wagon", drink, smoke, variant="cigarettes"),
    }
    held_out = [*cases.values(), *(failure(text, drink, drink) for text in known)]

    sorter = ErrorSorter(CORPUS, held_out, {frozenset((allergies, smoke))})

    assert [sorter.sort(each) for each in cases.values()] == list(cases)
    assert sorter.sort(replace(cases["label", ""], dialogue=None, turn=None))[0] != "label"
