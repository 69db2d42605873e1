"""DSPy's BootstrapFewShot, with its defaults, for bench/src/prompts/prompt-tuning.ts. JSON in, JSON out."""

import contextlib
import json
import sys
from typing import Literal

import dspy
from dspy.utils.exceptions import AdapterParseError


class SchemaLM(dspy.LM):
    """DSPy can't tell that llama.cpp follows JSON schemas. Told so, it gets a grammar, as Shirabe does."""

    supports_response_schema = True
    supported_params = {"response_format", "temperature", "max_tokens"}


def run(job):
    lm = SchemaLM(
        "openai/local",
        model_type="chat",
        api_base=job["url"],
        api_key="none",
        temperature=0,
        max_tokens=job["max_tokens"],
        cache=False,
    )
    dspy.configure(lm=lm, adapter=dspy.JSONAdapter())
    names = tuple(one["name"] for one in job["collections"])
    listed = "\n".join(f"{one['name']}: {one['description']}" for one in job["collections"])
    signature = dspy.Signature(
        {"question": (str, dspy.InputField()), "collection": (Literal[names], dspy.OutputField())},
        f"Name the collection most likely to answer the question. Use only names from the list.\n{listed}",
    )
    program = dspy.Predict(signature)
    if job["train"]:
        optimiser = dspy.BootstrapFewShot(metric=lambda gold, given, trace=None: gold.collection == given.collection)
        program = optimiser.compile(
            program, trainset=[dspy.Example(**one).with_inputs("question") for one in job["train"]]
        )
    calls = len(lm.history)

    def route(question):
        try:
            return program(question=question).collection
        except AdapterParseError:
            return None

    routed = [route(one["question"]) for one in job["test"]]
    tokens = lm.history[-1]["usage"]["prompt_tokens"]
    return {"routed": routed, "calls": calls, "examples": len(program.demos), "prompt_tokens": tokens}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        result = run(json.load(sys.stdin))
    json.dump(result, sys.stdout)
