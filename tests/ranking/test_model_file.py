import io
import json
import lzma
from dataclasses import make_dataclass
from pathlib import Path

import numpy as np
import pytest

from ranking import Model, UnreadableModel, is_current, train
from ranking.model_file import write_archive
from ranking.packing import Part, Schema
from ranking.questions import kernel
from tests.ranking.stored import AGE, PUBLISHED, SMOKE, WHERE

FORMAT_1 = lzma.decompress((Path(__file__).parent / "stored" / "format-1.npz.xz").read_bytes())
INTERVIEW = ["how old are you", "any cigs", "how many a day", "what is your age"]
REPLIES = ["I'm 54.", "I do.", "Ten or so.", "Old enough to smoke."]
IDS = {WHERE: "1", SMOKE: "2", AGE: "4"}


@pytest.fixture(scope="module")
def model():
    return train(PUBLISHED.with_ids(IDS), encoder=None).model


def edited(data, edit):
    arrays = dict(np.load(io.BytesIO(data)))
    meta = json.loads(arrays.pop("meta").tobytes())
    edit(meta)
    return write_archive(meta, arrays)


def replies(model):
    return [each.reply for each in model.answer_dialogues([INTERVIEW])[0]]


def test_a_file_holds_its_corpus_and_opens_with_no_training(model, monkeypatch):
    monkeypatch.delattr("ranking.model.train_questions")

    assert is_current(model.to_bytes())
    assert Model.from_bytes(model.to_bytes()).corpus == model.corpus


def test_weights_are_found_by_name_in_any_order(model):
    def reverse(meta):
        scorer = meta["questions"]["ranker"]["scorer"]
        scorer["weights"] = dict(reversed(scorer["weights"].items()))

    assert Model.from_bytes(edited(model.to_bytes(), reverse)).answer("sore back") == model.answer("sore back")


def test_a_renamed_class_and_field_read_what_was_saved():
    before, after = make_dataclass("Before", ["size"]), make_dataclass("After", ["width"])

    saved = Schema(Part("box", before, "size")).pack(before(3))

    assert Schema(Part("box", after, "size=width")).unpack(*saved) == after(3)


def test_a_field_that_the_schema_lacks_is_named():
    with pytest.raises(TypeError, match="height"):
        Part("box", make_dataclass("Box", ["width", "height"]), "width")


def test_a_file_with_other_settings_is_trained_again(model, monkeypatch):
    data = model.to_bytes()
    monkeypatch.setattr(kernel, "MEANING_WEIGHT", 0.9)

    rebuilt = Model.from_bytes(data)

    assert not is_current(data) and is_current(rebuilt.to_bytes())
    assert rebuilt.answer("sore back") == train(model.corpus, encoder=None).model.answer("sore back")


def test_a_file_that_lacks_a_feature_is_trained_again(model):
    def drop(meta):
        del meta["questions"]["method"]["priors"]["concepts"]
        del meta["questions"]["ranker"]["scorer"]["weights"]["concepts"]

    assert replies(Model.from_bytes(edited(model.to_bytes(), drop))) == REPLIES


def test_format_1_gives_back_its_corpus_under_the_lasting_ids():
    assert not is_current(FORMAT_1)
    assert Model.from_bytes(FORMAT_1, IDS).corpus == PUBLISHED.with_ids(IDS)


@pytest.mark.parametrize("ids", [None, IDS])
def test_format_1_goes_on_answering_as_it_was_published(ids):
    stored_again = Model.from_bytes(FORMAT_1, ids).to_bytes()
    model = Model.from_bytes(stored_again)

    assert is_current(stored_again)
    assert replies(model) == REPLIES
    assert model.answer("Hello, point to the ache.").reply == "My back, obviously."


def test_a_newer_format_says_to_upgrade(model):
    with pytest.raises(UnreadableModel, match="newer Bedside"):
        is_current(edited(model.to_bytes(), lambda meta: meta.update(format=99)))


@pytest.mark.parametrize("data", [b"", b"not a model", FORMAT_1[:-50], write_archive({}, {})], ids=len)
def test_other_bytes_are_called_damaged(data):
    with pytest.raises(UnreadableModel, match="damaged"):
        Model.from_bytes(data)
