import doctest
import subprocess
import sys

import pytest

import ranking.model
from ranking import Condition, Corpus, Model, Question, Response, train
from ranking.model import UnreadableModel

CORPUS = Corpus(
    questions=(
        Question("Where does it hurt?", ("where is the pain",), response_class="site"),
        Question("Do you smoke?", ("are you a smoker",), response_class="smoking"),
    ),
    responses=(
        Response("site", "site", "In my back."),
        Response("again", "site", "As I said.", conditions=(Condition("asked_again"),)),
        Response("smoking", "smoking", "Never."),
    ),
)


@pytest.fixture(scope="module")
def model():
    return train(CORPUS, encoder=None).model


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(ranking.model) == (0, 3)


def test_a_saved_model_answers_the_same(model):
    assert Model.from_bytes(model.to_bytes()).answer("where is it") == model.answer("where is it")


def test_a_cut_file_is_refused(model):
    with pytest.raises(UnreadableModel):
        Model.from_bytes(model.to_bytes()[:-100])


def test_whole_dialogues_get_the_replies_of_single_turns(model):
    first = model.answer("where is the pain")

    chats = model.answer_dialogues(
        [["where is the pain"], [], ["do you smoke", "where is the pain"]], [[first], [], []]
    )

    assert [[each.reply for each in chat] for chat in chats] == [["As I said."], [], ["Never.", "In my back."]]


def test_the_library_needs_neither_django_nor_celery():
    code = "import sys, ranking.model, ranking.evaluation; print({'django', 'celery'} & set(sys.modules))"

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
