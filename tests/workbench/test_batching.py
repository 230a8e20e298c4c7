from concurrent.futures import ThreadPoolExecutor

from authoring.dialogues.batching import answer
from authoring.training.store import load, published_model


def test_turns_that_arrive_together_each_get_their_own_reply(published):
    model = load(published_model(published.pk))
    texts = ["do you smoke", "where does it hurt", "any alcohol", "when did the pain begin"] * 25

    with ThreadPoolExecutor(8) as pool:
        exchanges = list(pool.map(lambda text: answer(model, text, []), texts))

    assert [(each.text, each.reply) for each in exchanges] == [(text, model.answer(text).reply) for text in texts]
