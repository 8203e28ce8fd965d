"""Random numbers and smooth noise, for a person or for one moment of theirs."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

T = TypeVar("T")


class Chance:
    def __init__(self, *seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def about(self, mean: float, spread: float) -> float:
        return mean + spread * max(min(self.random.normal(), 2.3), -2.3)

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def happens(self, share: float) -> bool:
        return self.random.random() < share

    def sometimes(self, share: float, low: float, high: float) -> float:
        """0, except in that share of cases."""
        return self.between(low, high) if self.happens(share) else 0.0

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.random.integers(len(choices))]

    def tint(self, spread: float) -> np.ndarray:
        """Gains of blue, green and red, near 1."""
        return np.exp(self.random.normal(0, spread, 3)).astype(np.float32)

    def colour(self) -> np.ndarray:
        return np.minimum(np.exp(self.between(-4, -0.1)) * self.tint(self.between(0, 0.9)), 0.9).astype(np.float32)

    def noise(self, shape: tuple[int, ...], rows: int, columns: int, mirrored: bool = False) -> np.ndarray:
        """Smooth, with a spread of about 1, and about that many rises and falls along each side."""
        knots = self.random.standard_normal((rows, columns), np.float32)
        if mirrored:
            knots = (knots + knots[:, ::-1]) * 0.7
        return cv2.resize(knots, shape[1::-1], interpolation=cv2.INTER_CUBIC)
