"""Makes texture-vocabulary.npz from the tests' two public-domain portraits, shifted, turned, blurred and relit.

Run it as `python -m resources.make_vocabulary`.
Other words make other embeddings: change `BuiltInEmbedder.name` with them.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from castviewer.faces import crops
from castviewer.faces.built_in_embedder import VOCABULARY_FILE, Vocabulary, patches
from tests.two_people import PORTRAITS, cutout

WORDS = 100
KEPT_AXES = 24
VARIANTS = 50


def varied_crops() -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    down, across = np.meshgrid(*[np.linspace(-1, 1, crops.SIDE)] * 2, indexing="ij")
    for portrait in PORTRAITS:
        pixels = cv2.GaussianBlur(cutout(portrait)[..., :3], (0, 0), portrait.face_height / 200)
        for _ in range(VARIANTS):
            scale = crops.SIDE / crops.MARGIN / portrait.face_height * random.lognormal(0, 0.1)
            placing = cv2.getRotationMatrix2D(portrait.face, random.normal(0, 10), scale)
            placing[:, 2] += crops.SIDE / 2 - np.array(portrait.face) + random.normal(0, (7, 4))
            crop = cv2.warpAffine(pixels, placing, (crops.SIDE, crops.SIDE), borderMode=cv2.BORDER_REPLICATE)
            crop = cv2.GaussianBlur(crop, (0, 0), random.uniform(0.3, 1.8))
            stops = random.normal(0, 0.4) * np.tanh(3 * across) + random.normal(0, 0.35) * down - random.uniform(0, 0.8)
            yield np.clip(crop * np.exp(stops)[..., None], 0, 255).astype(np.uint8)


def main() -> None:
    faces = list(varied_crops())
    pca = PCA(KEPT_AXES).fit(np.vstack([patches(face)[0] for face in faces]))
    vocabulary = Vocabulary(pca.mean_, pca.components_.T, np.sqrt(pca.explained_variance_), np.empty(0))
    means = KMeans(WORDS, random_state=0, max_iter=40).fit(np.vstack([vocabulary.points(face) for face in faces]))
    arrays = vocabulary._replace(words=means.cluster_centers_)._asdict()
    np.savez(
        Path(__file__).with_name(VOCABULARY_FILE), **{name: each.astype(np.float32) for name, each in arrays.items()}
    )


if __name__ == "__main__":
    main()
