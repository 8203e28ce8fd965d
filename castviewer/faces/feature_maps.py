"""What an embedder's network sees at each place of a face, before it sums that up in one vector.

A scan keeps some of these maps, because running the network again would take up to a quarter as long as the scan.
"""

from collections import defaultdict
from math import isqrt
from typing import Any

import numpy as np

from castviewer.faces import runtime

LEAST_CHANNELS = 40
_LEAST_SIDE = 7
_CHANNELS = 128  # kept: any further ones are added onto these
_LEVELS, _STEP = 16, 0.335  # the step, in standard deviations, at which that many levels lose least of a bell curve
_MOST_VIEWS, _SECONDS_A_VIEW = 4, 5.0  # more of a short track add nothing


def view_count(seconds: float) -> int:
    """How many faces of a track of this length are compared by their maps."""
    return min(1 + int(seconds / _SECONDS_A_VIEW), _MOST_VIEWS)


def add_maps_output(model: Any) -> None:
    """Give a network, after its vector, its last layer that is still large enough to have regions, if it has one."""
    graph = model.graph
    del graph.output[1:]
    for name, shape in runtime.float_shapes(model, _trunk(graph)).items():
        if len(shape) == 4 and shape[2] == shape[3] >= _LEAST_SIDE and shape[1] >= LEAST_CHANNELS:
            graph.output.add(name=name)
            return


def pack(layer: np.ndarray) -> bytes:
    """One face's (channels, side, side), at four bits a number."""
    kept = np.zeros((_CHANNELS, *layer.shape[1:]), np.float32)
    for first in range(0, len(layer), _CHANNELS):
        part = layer[first : first + _CHANNELS]
        kept[: len(part)] += part
    levels = (kept - kept.mean()) / (_STEP * kept.std() + 1e-9) + _LEVELS / 2
    pairs = levels.clip(0, _LEVELS - 1).astype(np.uint8).transpose(1, 2, 0).reshape(-1, 2)
    return (pairs[:, 0] * _LEVELS + pairs[:, 1]).tobytes()


def unpack(packed: bytes) -> np.ndarray:
    """(side, side, 128), from 0 to 15."""
    pairs = np.frombuffer(packed, np.uint8)
    side = isqrt(2 * len(pairs) // _CHANNELS)
    return np.column_stack(np.divmod(pairs, _LEVELS)).reshape(side, side, _CHANNELS).astype(np.float32)


def _trunk(graph: Any) -> list[str]:
    """The values on one way back from the network's output to the face."""
    readers, source = defaultdict(list), {}
    for node in graph.node:
        for name in node.input:
            readers[name].append(node)
    reached = [value.name for value in graph.input]
    for name in reached:
        for output in (output for node in readers[name] for output in node.output if output not in source):
            source[output] = name
            reached.append(output)
    trunk = [value.name for value in graph.output]
    while trunk and source.get(trunk[-1]) in source:
        trunk.append(source[trunk[-1]])
    return trunk[1:]
