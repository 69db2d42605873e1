# /// script
# requires-python = ">=3.10"
# dependencies = ["torch", "transformers", "onnx", "onnxruntime", "onnxscript", "sentencepiece"]
# ///
"""Turns a model on the hub, or in a folder, into a quantised ONNX folder that Shirabe loads.

    uv run scripts/export-model.py cross-encoder/ms-marco-MiniLM-L6-v2 models/ms-marco-MiniLM-L6-v2

A model for sequence classification becomes a reranking or entailment model, and any other an
embedding model. Nothing is written unless the export's outputs agree with the original's.
"""

import argparse
import logging
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

# Of several lengths, so that an export that is tied to one shape, or reads padding, fails the check.
PAIRS = [
    ("How long are audit logs kept?", "Entries stay searchable for 90 days, and are archived for seven years."),
    ("How long are audit logs kept?", "Wipe the rollers with a dry cloth."),
    ("A failed charge is retried five times, an hour apart, before the account is paused.", "Charges are retried."),
    ("A failed charge is retried five times.", "A failed charge is never retried."),
    ("The tower on the cape was raised in 1874, after two wrecks in one winter.", "The keeper played the violin."),
    ("監査ログの保存期間は？", "監査ログは七年間保存される。"),
]
LEAST_AGREEMENT = 0.97


class FirstOutput(torch.nn.Module):
    """The exporter passes inputs by position and wants a plain tensor back."""

    def __init__(self, model, names):
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs):
        return self.model(**dict(zip(self.names, inputs)))[0]


def export(model, inputs, output, path):
    axes = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        FirstOutput(model, list(inputs)).eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=[output],
        dynamic_axes={**dict.fromkeys(inputs, axes), output: {0: "batch"} if output == "logits" else axes},
        opset_version=17,
        dynamo=False,
    )


def agreement(model, inputs, path):
    """The cosine of the two models' outputs: of all logits together, or of the worst text's mean vector."""
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    exported = session.run(None, {one.name: inputs[one.name].numpy() for one in session.get_inputs()})[0]
    original = model(**inputs)[0].numpy()
    mask = inputs["attention_mask"].numpy()[..., None]
    a, b = ((one * mask).sum(1) if one.ndim == 3 else one.reshape(1, -1) for one in (original, exported))
    return float(np.min((a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)))


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="OWNER/NAME on the hub, or a folder")
    parser.add_argument("folder", type=Path, help="where to write the export")
    parser.add_argument("--dtype", choices=["q8", "fp32"], default="q8", help="as in Shirabe's settings")
    args = parser.parse_args()
    # The exporter warns of what might go wrong, and the check finds out whether it did.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)

    try:
        config = AutoConfig.from_pretrained(args.model)
        scores_pairs = any(name.endswith("ForSequenceClassification") for name in config.architectures or [])
        loader = AutoModelForSequenceClassification if scores_pairs else AutoModel
        model = loader.from_pretrained(args.model, attn_implementation="eager", dtype=torch.float32).eval()
        tokenizer = AutoTokenizer.from_pretrained(args.model)
    except (OSError, ValueError) as error:
        sys.exit(f"{args.model} can't be loaded. Check its name and the network.\n{error}")

    def encode(pairs):
        firsts, seconds = map(list, zip(*pairs))
        texts = (firsts, seconds) if scores_pairs else (firsts + seconds,)
        return dict(tokenizer(*texts, padding=True, return_tensors="pt"))

    with tempfile.TemporaryDirectory() as scratch:
        weights = Path(scratch, "model.onnx")
        export(model, encode(PAIRS[:2]), "logits" if scores_pairs else "last_hidden_state", weights)
        if args.dtype == "q8":
            exact, weights = weights, weights.with_name("model_quantized.onnx")
            # Seven bits of each weight, because eight overflow on processors without VNNI.
            quantize_dynamic(exact, weights, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
        found = agreement(model, encode(PAIRS), weights)
        if not found >= LEAST_AGREEMENT:
            remedy = "Try --dtype fp32." if args.dtype == "q8" else "Choose another model."
            sys.exit(f"The export agrees with the original to only {found:.3f}, so it was not kept. {remedy}")
        (args.folder / "onnx").mkdir(parents=True, exist_ok=True)
        shutil.move(weights, args.folder / "onnx" / weights.name)
    config.save_pretrained(args.folder)
    tokenizer.save_pretrained(args.folder)
    print(f"{args.folder}: agrees with the original to {found:.4f}")


if __name__ == "__main__":
    main()
