from concurrent.futures import ThreadPoolExecutor
from threading import Event

from authoring.chat.batching import answer
from authoring.training.store import load, published_model


def test_turns_that_arrive_together_each_get_their_own_reply(published):
    model = load(published_model(published.pk))
    texts = ["do you smoke", "where does it hurt", "any alcohol", "when did the pain begin"] * 25

    with ThreadPoolExecutor(8) as pool:
        exchanges = list(pool.map(lambda text: answer(model, text, []), texts))

    assert [(each.text, each.reply) for each in exchanges] == [(text, model.answer(text).reply) for text in texts]


def test_a_busy_model_keeps_no_other_waiting(published):
    model, entered, released = load(published_model(published.pk)), Event(), Event()

    class Stuck:
        def answer_dialogues(self, dialogues, histories):
            entered.set()
            released.wait(60)
            return model.answer_dialogues(dialogues, histories)

    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(answer, Stuck(), "any alcohol", [])
        entered.wait(60)
        assert pool.submit(answer, model, "do you smoke", []).result(30).reply == "Never."
        assert not slow.done()
        released.set()
