import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file

from ranking.encoder import DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER, Network, load_encoder
from ranking.encoder_files import EncoderUnavailable, files_from_hub

TEXTS = [f"where does it hurt, {number}" for number in range(20)] + ["word " * 2000, ""]


def test_an_encoder_is_shared_and_found_again_by_its_name():
    assert load_encoder().network is load_encoder(load_encoder().name).network


def test_only_the_default_encoder_brings_a_second_unasked():
    assert (load_encoder().second, load_encoder(DEFAULT_ENCODER).second) == (DEFAULT_SECOND_ENCODER, None)


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, DEFAULT_SECOND_ENCODER])
def test_a_vector_is_a_unit_that_does_not_depend_on_the_batch(name):
    together, alone = (Network(name, files_from_hub(name)) for _ in range(2))

    vectors = together.encode(TEXTS, None)

    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors, [alone.encode([text], None)[0] for text in TEXTS])


def test_published_weights_give_the_vectors_of_their_published_network(tmp_path):
    for file in ("model.safetensors", "config.json", "tokenizer.json"):
        (tmp_path / file).symlink_to(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", file))

    cosines = (load_encoder(str(tmp_path)).encode(TEXTS) * load_encoder().encode(TEXTS)).sum(axis=1)

    assert cosines.min() > 0.95


def test_the_second_encoder_in_8_bits_agrees_with_its_float_original():
    texts = [
        "Where does it hurt?",
        "Show me the sore spot",
        "Do you smoke?",
        "I take aspirin for my heart, and you? " * 3,
    ]
    # As sentence-transformers gives them.
    expected = [0.613, 0.177, 0.159, 0.141, 0.189, 0.245]

    vectors = load_encoder(DEFAULT_SECOND_ENCODER).encode(texts)

    assert (vectors @ vectors.T)[np.triu_indices(4, 1)] == pytest.approx(expected, abs=0.02)


def test_weights_of_another_kind_of_model_are_refused(tmp_path):
    save_file({"weight": np.zeros(1)}, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    (tmp_path / "tokenizer.json").write_text("{}")

    with pytest.raises(EncoderUnavailable, match="neither a BERT nor an MPNet model"):
        load_encoder(str(tmp_path))


def test_a_folder_gives_the_same_vectors(tmp_path):
    (tmp_path / "model.onnx").symlink_to(hf_hub_download(DEFAULT_ENCODER, "onnx/model_quantized.onnx"))
    (tmp_path / "tokenizer.json").symlink_to(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json"))

    encoder = load_encoder(str(tmp_path))

    assert encoder.name == str(tmp_path.resolve())
    assert np.array_equal(encoder.encode(["any pain"]), load_encoder().encode(["any pain"]))


def test_a_folder_without_an_encoder_says_what_it_needs(tmp_path):
    with pytest.raises(EncoderUnavailable, match=r"needs tokenizer\.json, and either model\.onnx or"):
        load_encoder(str(tmp_path))
    with pytest.raises(EncoderUnavailable, match="not a folder on this computer"):
        load_encoder(str(tmp_path / "missing"))


def test_damaged_files_are_reported(tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")

    with pytest.raises(EncoderUnavailable, match="cannot be read"):
        load_encoder(str(tmp_path)).encode(["any pain"])


@pytest.mark.parametrize("cached", [True, False])
def test_offline_it_works_only_once_downloaded(tmp_path, cached):
    load_encoder(load_encoder().second)
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **({} if cached else {"HF_HUB_CACHE": str(tmp_path)})}
    command = [sys.executable, "-c", "from ranking.encoder import load_encoder; load_encoder(load_encoder().second)"]

    result = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert (result.returncode == 0, "could not be downloaded" in result.stderr) == (cached, not cached)
