"""`python -m benchmarks.aidm.default_priors` fits each detector's default prior and writes resources/priors.json."""

import json

import cv2
import numpy as np

from benchmarks.aidm.stills import STILLS, lfw_landmarks
from castviewer.common.boxes import Box
from castviewer.common.folders import resource
from castviewer.faces.detector import Detector
from castviewer.faces.models import load_models
from castviewer.faces.settings import BUILT_IN
from castviewer.faces.view import Still
from castviewer.methods.aidm import DeformationPrior, fit_prior
from castviewer.people.aidm.priors import crop_pixels

_SOURCE = (
    "Fitted by benchmarks/aidm/default_priors.py to the eyes and mouths that Sun, Wang and Tang (CVPR 2013) labelled"
    " on photographs of Labeled Faces in the Wild (Huang, Ramesh, Berg and Learned-Miller)."
)


def fitted(detector: Detector) -> DeformationPrior:
    shapes = []
    for path, pixels in zip(*lfw_landmarks(), strict=True):
        photo = cv2.imread(str(path))
        view, points = Still(photo), (pixels + 0.5) / photo.shape[1::-1]
        labelled = Box(*points.min(axis=0), *np.ptp(points, axis=0))
        for found in detector.sweep(view, max(photo.shape)):
            if found.box.overlap(labelled) > 0.8:
                # A film's stored faces are mostly boxed by the search near a known face.
                shapes.append(crop_pixels(points, (detector.near(view, found.box) or found).box, view.aspect))
                break
    return fit_prior(shapes)


def main() -> None:
    priors = {}
    for setting in (str(STILLS.parent / "models"), BUILT_IN):
        detector = load_models(setting, print).detector
        prior = fitted(detector)
        rounded = DeformationPrior(prior.covariance.round(6), prior.shape.round(2), prior.faces)
        priors[detector.family] = rounded.to_dict()
        print(f"{detector.family}: {prior.faces} faces, spread {prior.spread.round(3)}")
    lines = ",\n".join(f'    "{family}": {json.dumps(values)}' for family, values in priors.items())
    text = f'{{\n  "source": "{_SOURCE}",\n  "detectors": {{\n{lines}\n  }}\n}}\n'
    resource("priors.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
