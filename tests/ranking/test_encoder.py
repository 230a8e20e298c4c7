import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from ranking.encoder import DEFAULT_ENCODER, EncoderUnavailable, load_encoder


def test_an_encoder_is_shared_and_found_again_by_its_name():
    assert load_encoder() is load_encoder(load_encoder().name)


def test_a_vector_is_a_unit_that_does_not_depend_on_the_batch():
    texts = [f"where does it hurt, {number}" for number in range(20)] + ["word " * 2000, ""]

    vectors = load_encoder().encode(texts)

    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[3], load_encoder()._run(texts[3]))


def test_a_folder_gives_the_same_vectors(tmp_path):
    (tmp_path / "model.onnx").symlink_to(hf_hub_download(DEFAULT_ENCODER, "onnx/model_quantized.onnx"))
    (tmp_path / "tokenizer.json").symlink_to(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json"))

    encoder = load_encoder(str(tmp_path))

    assert encoder.name == str(tmp_path.resolve())
    assert np.array_equal(encoder.encode(["any pain"]), load_encoder().encode(["any pain"]))


def test_a_folder_without_an_encoder_says_what_it_needs(tmp_path):
    with pytest.raises(EncoderUnavailable, match=r"needs model\.onnx and tokenizer\.json"):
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
    load_encoder()
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **({} if cached else {"HF_HUB_CACHE": str(tmp_path)})}
    command = [sys.executable, "-c", "from ranking.encoder import load_encoder; load_encoder()"]

    result = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert (result.returncode == 0, "could not be downloaded" in result.stderr) == (cached, not cached)
