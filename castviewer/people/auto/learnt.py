"""The built-in embedding, as far as one film can improve on it."""

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import pooled
from castviewer.people.auto.metric import anybody, damped, shortened, without_setting

_NETWORK_SHARE = 0.64
_NETWORK_STRANGERS = 0.35  # the cosine of two strangers, which is much the same in every film
_SAMPLE_FACES = 2000
_USUAL_VARIETY = 0.12  # within tracks
_STILLS_GAIN, _TEXTURE_STILLS_GAIN = 0.75, 0.65  # stills have no variety, and so teach nothing to play down
_CENTRING = 0.9  # what is common to all may be one person's, so not all of it is taken out


class LearntLooks:
    """The network's part has a scale of its own, which holds even if the film has one person. The texture has none,
    and says only how a face differs from the film's others."""

    def __init__(self, network: np.ndarray, texture: np.ndarray, variety: float) -> None:
        """A row for each track. `network` may have no columns."""
        self._parts = [unit(network), texture] if network.size else [texture]
        share = _NETWORK_SHARE if network.size else 0.0
        self._scales = np.sqrt([share, 1 - share], dtype=np.float32)[-len(self._parts) :]
        self.strangers = share * _NETWORK_STRANGERS
        self.gain = float(np.interp(variety, (0, _USUAL_VARIETY), (_STILLS_GAIN if share else _TEXTURE_STILLS_GAIN, 1)))
        self.means = self._joined(self._parts)

    def relearnt(self, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """`means`, with what varies inside these groups, such as pose and light, played down."""

        def steadied(part: np.ndarray) -> np.ndarray:
            residues = part - pooled(part, labels, weight, int(labels.max()) + 1)[labels]
            return unit(damped(part, residues * np.sqrt(weight, dtype=np.float32)[:, None]))

        return self._joined([steadied(part) for part in self._parts])

    def _joined(self, parts: list[np.ndarray]) -> np.ndarray:
        return np.hstack([scale * part for scale, part in zip(self._scales, parts, strict=True)])


def telling_texture(
    vectors: np.ndarray,
    rows: np.ndarray,
    means: np.ndarray,
    belief: np.ndarray,
    weight: np.ndarray,
    together: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Each track's texture without what varies in tracks or is common to a frame or the film; and how much varies.

    `vectors` has a row for each face, whose track is in `rows`. The other arrays have one for each track.
    """
    sample = slice(None, None, len(rows) // _SAMPLE_FACES + 1)
    scale = 1 / (np.linalg.norm(vectors[:1]) + 1e-9)  # the texture's share of every embedding is the same
    residues = (vectors[sample] - means[rows[sample]]) * (scale * belief[rows[sample], None])
    means = damped(means, residues.astype(np.float32))
    means = unit(shortened(unit(means - _CENTRING * anybody(means, weight * belief))))
    variety = np.vdot(residues, residues) / (np.sum(belief[rows[sample]] ** 2) + 1e-9)
    return unit(without_setting(means, together, belief)), float(variety)
