"""Recognition by covariance profiles (algorithm 1), and the paper's two baselines (section 3.2)."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.features import STILLS, Recipe, _resized, _unit_rows, region_covariances
from castviewer.methods.cp.profiles import _sum_without_worst, covariance_profile, diagonality
from castviewer.methods.kernels import Progress

_SWEEPS = 5
_BATCH = 8  # crops scored against every class at once, which bounds memory


class Recogniser(ABC):
    """Learns classes from labelled grey crops (any sizes, levels 0 to 255), and ranks them for new crops."""

    classes: np.ndarray | None = None  #: the sorted labels, once fitted

    def fit(self, crops: Sequence[ArrayLike], labels: ArrayLike, progress: Progress | None = None) -> Self:
        """Learn the classes. One crop is enough for a class.

        Parameters
        ----------
        crops : n array_like, each of any shape (height, width)
        labels : array_like of numbers or strings, shape (n,)
        progress : Progress, optional
        """
        labels = np.asarray(labels)
        if labels.shape != (len(crops),) or not len(crops):
            raise ValueError("Training needs at least one crop, and one label for each.")
        classes = np.unique(labels)

        def groups() -> Iterator[list[ArrayLike]]:
            for done, label in enumerate(classes):
                if progress:
                    progress(done / len(classes))
                yield [crops[index] for index in np.flatnonzero(labels == label).tolist()]

        self._fit(groups())
        self.classes = classes
        return self

    def distances(self, crops: Sequence[ArrayLike]) -> np.ndarray:
        """Measure the distance from each crop to each of `classes`.

        Parameters
        ----------
        crops : m array_like, each of any shape (height, width)

        Returns
        -------
        distances : ndarray, shape (m, classes)
        """
        if self.classes is None:
            raise ValueError("The recogniser must be fitted first.")
        return self._distances(crops)

    def predict(self, crops: Sequence[ArrayLike]) -> np.ndarray:
        """Give the label of each crop's nearest class.

        Parameters
        ----------
        crops : m array_like, each of any shape (height, width)

        Returns
        -------
        labels : ndarray, shape (m,)
        """
        nearest = self.distances(crops).argmin(axis=1)
        return np.asarray(self.classes)[nearest]

    @abstractmethod
    def _fit(self, groups: Iterable[list[ArrayLike]]) -> None: ...

    @abstractmethod
    def _distances(self, crops: Sequence[ArrayLike]) -> np.ndarray: ...


class ProfileRecogniser(Recogniser):
    """d = Σᵣ score(Vʳ, Cʳ) − maxᵣ score(Vʳ, Cʳ), with a profile Vʳ for each class and region (algorithm 1).

    Parameters
    ----------
    recipe : Recipe
    """

    def __init__(self, recipe: Recipe = STILLS) -> None:
        self.recipe = recipe

    def _fit(self, groups: Iterable[list[ArrayLike]]) -> None:
        self.profiles = np.array(
            [
                [covariance_profile(family, sweeps=_SWEEPS) for family in region_covariances(group, self.recipe)]
                for group in groups
            ]
        )

    def _distances(self, crops: Sequence[ArrayLike]) -> np.ndarray:
        covariances = region_covariances(crops, self.recipe)
        profiles = self.profiles.swapaxes(0, 1)[:, None]
        batches = np.split(covariances, range(_BATCH, len(crops), _BATCH), axis=1)
        return np.concatenate([_sum_without_worst(diagonality(profiles, c[:, :, None])) for c in batches])


class GeodesicRecogniser(Recogniser):
    """The nearest training crop by ρ(A, B) = √Σⱼ log² λⱼ(A⁻¹B), over all regions but the worst (section 3.2.2)."""

    def _fit(self, groups: Iterable[list[ArrayLike]]) -> None:
        self.whitenings = [np.linalg.inv(np.linalg.cholesky(region_covariances(g, STILLS))) for g in groups]

    def _distances(self, crops: Sequence[ArrayLike]) -> np.ndarray:
        covariances = region_covariances(crops, STILLS)
        result = np.empty((len(crops), len(self.whitenings)))
        for crop, label in np.ndindex(result.shape):
            whitening = self.whitenings[label]
            values = np.linalg.eigvalsh(whitening @ covariances[:, crop, None] @ whitening.mT)
            result[crop, label] = _sum_without_worst(np.linalg.norm(np.log(values), axis=-1)).min()
        return result


class SparseRecogniser(Recogniser):
    """d = ‖y − Aδ(x)‖, where x = argmin ½‖y − Ax‖² + λ‖x‖₁ and δ keeps one class's part of x (section 3.2.2).

    Parameters
    ----------
    size : int
        The columns of A, and y, are crops shrunk to this many pixels a side, with mean 0 and length 1.
    """

    _SPARSITY = 0.01
    _PENALTY = 0.2
    _STEPS = 300

    def __init__(self, size: int = 12) -> None:
        self.size = size

    def _fit(self, groups: Iterable[list[ArrayLike]]) -> None:
        rows = [_unit_rows(_resized(group, self.size)) for group in groups]
        self.atoms = np.concatenate(rows)
        self.starts = np.cumsum([len(group) for group in rows[:-1]], dtype=int)

    def _distances(self, crops: Sequence[ArrayLike]) -> np.ndarray:
        queries = _unit_rows(_resized(crops, self.size))
        parts = zip(np.split(self._codes(queries), self.starts, axis=1), np.split(self.atoms, self.starts), strict=True)
        return np.column_stack([np.linalg.norm(queries - codes @ atoms, axis=1) for codes, atoms in parts])

    def _codes(self, queries: np.ndarray) -> np.ndarray:
        """The lasso for all queries at once, by ADMM; one at a time is far slower."""
        inverse = np.linalg.inv(self.atoms @ self.atoms.T + self._PENALTY * np.eye(len(self.atoms)))
        fitted = queries @ self.atoms.T @ inverse
        threshold = self._SPARSITY / self._PENALTY
        codes, dual = np.zeros((2, *fitted.shape))
        for _ in range(self._STEPS):
            dense = fitted + self._PENALTY * (codes - dual) @ inverse + dual
            dual = dense.clip(-threshold, threshold)
            codes = dense - dual
        return codes
