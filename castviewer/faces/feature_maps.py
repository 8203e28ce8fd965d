"""What an embedder's network sees at each place of a face, before it sums that up in one vector."""

from collections import defaultdict
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.faces import runtime

_LEAST_SIDE = 7
LEAST_CHANNELS = 40


class FeatureMaps:
    """The last layer of a network that is still large enough to have regions. It is loaded on first use."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = Lock()
        self._session: Any = None

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        """(side, side, channels), for a batch of one face as the network takes it."""
        with self._lock:
            self._session = self._session or self._cut_at_last_map(batch)
        return _run(self._session, batch)[0][0].transpose(1, 2, 0)

    def _cut_at_last_map(self, batch: np.ndarray) -> Any:
        """Files seldom state their layers' shapes, so the network is run once to see them."""
        probe = runtime.load(self._path, lambda graph: _set_outputs(graph, _trunk(graph)))
        for output, layer in zip(probe.get_outputs(), _run(probe, batch), strict=True):
            is_square = layer.ndim == 4 and layer.shape[2] == layer.shape[3] >= _LEAST_SIDE
            if is_square and layer.shape[1] >= LEAST_CHANNELS and layer.dtype == np.float32:
                return runtime.load(self._path, lambda graph, name=output.name: _set_outputs(graph, [name]))  # type: ignore[misc]
        raise CastviewerError(f"{self._path.name} has no feature maps: choose the method aidm-paper or cp-paper.")


def _run(session: Any, batch: np.ndarray) -> list[np.ndarray]:
    return session.run(None, {session.get_inputs()[0].name: batch})


def _trunk(graph: Any) -> list[str]:
    """The values on one way back from the network's output to the face."""
    readers, source = defaultdict(list), {}
    for node in graph.node:
        for name in node.input:
            readers[name].append(node)
    reached = [graph.input[0].name]
    for name in reached:
        for output in (output for node in readers[name] for output in node.output if output not in source):
            source[output] = name
            reached.append(output)
    trunk = [graph.output[0].name]
    while source[trunk[-1]] in source:
        trunk.append(source[trunk[-1]])
    return trunk


def _set_outputs(graph: Any, names: list[str]) -> None:
    del graph.output[:]
    for name in names:
        graph.output.add(name=name)
