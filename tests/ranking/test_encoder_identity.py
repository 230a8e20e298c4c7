import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from ranking import EncoderUnavailable, Model, encoder, fetch_encoders, load_encoder, train
from ranking.encoder import DEFAULT_ENCODER
from ranking.encoder_files import files_from_hub
from tests.ranking.clinic import CLINIC

WIDTH = 8


def write_encoder(folder, seed, dtype=np.float32):
    """A BERT of one layer, with random weights. Its files keep their size and dates whatever the seed."""
    sizes = {"embeddings.word_embeddings": 30522, "embeddings.position_embeddings": 128}
    sizes |= {"embeddings.token_type_embeddings": 2}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    sizes |= {f"encoder.layer.0.{name}": WIDTH for name in (*dense, "intermediate.dense", "output.dense")}
    norms = ["embeddings.LayerNorm", "encoder.layer.0.attention.output.LayerNorm", "encoder.layer.0.output.LayerNorm"]
    random = np.random.default_rng(seed)
    weights = {f"{name}.weight": random.normal(size=(rows, WIDTH)) for name, rows in sizes.items()}
    weights |= {f"{name}.weight": np.ones(WIDTH) for name in norms}
    weights |= {f"{name}.bias": np.zeros(WIDTH) for name in (*sizes, *norms)}
    save_file({name: array.astype(dtype) for name, array in weights.items()}, folder / "model.safetensors")
    os.utime(folder / "model.safetensors", (0, 0))
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2}))
    shutil.copyfile(files_from_hub(DEFAULT_ENCODER).folder / "tokenizer.json", folder / "tokenizer.json")
    return load_encoder(str(folder))


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch, tmp_path):
    monkeypatch.setattr(encoder, "_networks", {})
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))


def test_an_encoder_from_the_hub_knows_its_commit_and_digest():
    identity = load_encoder().identity

    assert (identity.name, len(identity.revision), len(identity.digest)) == (DEFAULT_ENCODER, 40, 64)


def test_replaced_files_lend_no_vectors_to_the_next_training(tmp_path):
    earlier = train(CLINIC, encoder=write_encoder(tmp_path, 1)).model
    replaced = write_encoder(tmp_path, 2)

    store = train(CLINIC, encoder=replaced, previous=earlier).model.questions.reader.store

    assert store.vectors == pytest.approx(replaced.encode(store.strings), abs=1e-3)
    assert store.vectors != pytest.approx(earlier.questions.reader.store.vectors, abs=0.1)


def test_a_model_answers_only_with_the_files_that_it_was_trained_with(tmp_path):
    model = train(CLINIC, encoder=write_encoder(tmp_path, 1)).model
    expected = model.answer("an unseen wording")
    write_encoder(tmp_path, 2)

    assert Model.from_bytes(model.to_bytes()).answer("an unseen wording") == expected
    encoder._networks.clear()
    with pytest.raises(EncoderUnavailable, match="not those that this model was trained with"):
        Model.from_bytes(model.to_bytes()).answer("an unseen wording")
    write_encoder(tmp_path, 1)
    assert Model.from_bytes(model.to_bytes()).answer("an unseen wording") == expected


def test_files_replaced_between_loading_and_first_use_are_noticed(tmp_path):
    loaded = write_encoder(tmp_path, 1)
    write_encoder(tmp_path, 2)

    with pytest.raises(EncoderUnavailable, match="replaced while in use"):
        loaded.encode(["any pain"])


def test_half_precision_weights_work(tmp_path):
    full = write_encoder(tmp_path, 1).encode(["any pain"])

    assert write_encoder(tmp_path, 1, np.float16).encode(["any pain"]) == pytest.approx(full, abs=0.05)


def test_a_fetched_folder_stands_in_for_the_hub(tmp_path, monkeypatch):
    [fetched] = fetch_encoders([DEFAULT_ENCODER], into=tmp_path)
    monkeypatch.setenv("BEDSIDE_MODELS", str(tmp_path))
    monkeypatch.delattr("ranking.encoder_files.files_from_hub")

    assert load_encoder().identity.digest == fetched.digest
    with pytest.raises(EncoderUnavailable, match="the folder that BEDSIDE_MODELS names"):
        load_encoder("someone/another")


def test_with_no_connection_no_download_is_tried_and_retried(monkeypatch):
    def unreachable(*arguments, **options):
        raise ConnectionError

    downloads = []
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *arguments, **options: downloads.append(arguments))

    with pytest.raises(EncoderUnavailable, match="could not be downloaded"):
        load_encoder("someone/another")
    assert downloads == []


def test_telemetry_is_off_before_the_libraries_that_send_it_are_imported():
    code = (
        "import os, sys, ranking; early = {'onnxruntime', 'huggingface_hub'} & set(sys.modules);"
        "from huggingface_hub import constants;"
        "print(early, os.environ['ORT_DISABLE_TELEMETRY'], constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}

    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "set() 1 True\n"
