"""A network as an ONNX file for the app, and back."""

import io
from collections.abc import Callable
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


def load(network: nn.Module, path: Path, run_once: Callable[[], object]) -> None:
    """Gives the network a file's weights, to go on learning from. `run_once` shows it a batch."""
    graph = onnx.load(path).graph
    stored = {
        each.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(each)).float() for each in graph.initializer
    }
    saved = ([stored[name] for name in node.input[1:]] for node in graph.node if node.op_type in ("Conv", "MatMul"))
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            weight, *bias = next(saved)
            layer.weight.data = weight if bias else weight.T.contiguous()
            if layer.bias is not None:
                [layer.bias.data] = bias
        elif isinstance(layer, nn.BatchNorm2d):
            _unfold(layer, *bias)
    run_once()


def blend(path: Path, start: Path, share: float) -> None:
    """Takes a file's weights part of the way back to those that its learning started from, leaving this `share`."""
    model = onnx.load(path)
    for weights, first in zip(model.graph.initializer, onnx.load(start).graph.initializer, strict=True):
        new, old = map(numpy_helper.to_array, (weights, first))
        mixed = (1 - share) * old.astype(np.float32) + share * new.astype(np.float32)
        weights.CopyFrom(numpy_helper.from_array(mixed.astype(new.dtype), weights.name))
    onnx.save(model, path)


def _unfold(norm: nn.BatchNorm2d, bias: torch.Tensor) -> None:
    """Saving folds each normalisation into the layer before it. So at its next batch, this one only adds the bias."""

    def undo_itself(_: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        spread, mean = torch.std_mean(inputs[0].detach().float(), (0, 2, 3))
        norm.weight.data, norm.bias.data = spread, mean + bias
        hook.remove()

    hook = norm.register_forward_pre_hook(undo_itself)


def _halve(graph: onnx.GraphProto) -> None:
    """Weights are stored in 16 bits, and widened once when they are loaded."""
    for weights in graph.initializer:
        if len(weights.dims) > 1:
            name, stored = weights.name, f"{weights.name}.half"
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), stored))
            graph.node.insert(0, helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT))
