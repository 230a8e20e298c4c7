"""Turns a mean-pooled sentence-transformers model into a folder that Bedside can use as its encoder.

Run it with the peers' Python: `python -m benchmarks.export_encoder sentence-transformers/all-mpnet-base-v2 FOLDER`.
"""

import argparse
import tempfile
from pathlib import Path


def export(name: str, folder: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    example = tokenizer("where does it hurt", return_tensors="pt")["input_ids"]
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "model.onnx"
        axes = {"input_ids": {1: "tokens"}}
        torch.onnx.export(model, (example,), full, input_names=["input_ids"], dynamic_axes=axes, dynamo=False)
        # Without the reduced range, 8-bit products overflow on processors that lack VNNI.
        quantize_dynamic(full, folder / "model_quantized.onnx", per_channel=True, reduce_range=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    export(arguments.name, arguments.folder)
