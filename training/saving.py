"""A network as an ONNX file for the app."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from castviewer.faces.built_in_embedder import SIDE
from training.networks import Detector


def save(network: nn.Module, path: Path) -> None:
    free = {1: "height", 2: "width"} if isinstance(network, Detector) else {0: "pictures"}
    exported = io.BytesIO()
    example = torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8)
    torch.onnx.export(
        network, (example,), exported, input_names=["pixels"], dynamic_axes={"pixels": free}, dynamo=False
    )
    model = onnx.load_from_string(exported.getvalue())
    _halve(model.graph)
    onnx.save(model, path)


def _halve(graph: onnx.GraphProto) -> None:
    """Weights are stored in 16 bits, and widened once when they are loaded."""
    for weights in graph.initializer:
        if len(weights.dims) > 1:
            name, stored = weights.name, f"{weights.name}.half"
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), stored))
            graph.node.insert(0, helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT))
