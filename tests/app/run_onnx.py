#!/usr/bin/env python3
"""Checks ONNX models, and prints as JSON what ONNX Runtime makes of each.

    run_onnx.py MODEL INPUTS [MODEL INPUTS]…

INPUTS is JSON, indexed by step, episode and input; null is NaN. The episodes run as one batch.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy
import onnx
import onnxruntime


def run(model: str, inputs: str) -> dict[str, Any]:
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model)
    steps = numpy.array(json.loads(Path(inputs).read_text()), numpy.float32)
    state = {each.name: numpy.zeros((len(steps[0]), each.shape[1]), numpy.float32) for each in session.get_inputs()[1:]}
    outputs: list[float | None] = []
    for batch in steps:
        values = session.run(["outputs"] + ["next_state"] * len(state), {"inputs": batch, **state})
        outputs += [value if numpy.isfinite(value) else None for value in values[0].flatten().tolist()]
        state = dict(zip(state, values[1:]))
    names = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    return {"outputs": outputs, "has_state": bool(state), "names": names}


if __name__ == "__main__":
    print(json.dumps([run(model, inputs) for model, inputs in zip(sys.argv[1::2], sys.argv[2::2])]))
