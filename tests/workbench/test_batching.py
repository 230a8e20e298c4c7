import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from authoring.chat import batching
from authoring.chat.batching import Rush, answer
from authoring.training.store import load, published_model
from ranking import load_encoder, train
from tests.ranking.clinic import CLINIC


def test_turns_that_arrive_together_each_get_their_own_reply(published):
    model = load(published_model(published.pk))
    texts = ["do you smoke", "where does it hurt", "any alcohol", "when did the pain begin"] * 25

    with ThreadPoolExecutor(8) as pool:
        exchanges = list(pool.map(lambda text: answer(model, text, []), texts))

    assert [(each.text, each.reply) for each in exchanges] == [(text, model.answer(text).reply) for text in texts]


def test_a_rush_needs_both_a_queue_and_a_high_rate_and_ends_with_the_rate():
    one_quick_caller, a_class, crowd = Rush(), Rush(), Rush()

    assert not any(one_quick_caller.is_on_after(1, tick / 100) for tick in range(300))
    assert not any(a_class.is_on_after(3, tick / 4) for tick in range(300))
    assert [crowd.is_on_after(6, now) for now in (0, 0.1, 0.2)] == [False, False, True]
    assert [crowd.is_on_after(1, now) for now in (0.3, 5)] == [True, False]


def test_only_in_a_rush_is_the_second_opinion_left_out(monkeypatch):
    model, vague = train(CLINIC, encoder=load_encoder()).model, "has anything been troubling you lately"
    monkeypatch.setattr(batching, "_rush", rush := Rush())

    calm = answer(model, vague, [])
    rush.is_on_after(100, time.monotonic() + 60)
    rushed = answer(model, vague, [])

    assert calm.guesses == model.answer(vague).guesses
    assert rushed.guesses == replace(model.questions, second=None).interpret([vague])[0].guesses != calm.guesses
