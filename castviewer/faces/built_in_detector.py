"""The built-in detector: a small network trained on drawn heads (see `training/`)."""

from typing import NamedTuple

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.common.folders import resource
from castviewer.faces import crops, runtime
from castviewer.faces.detector import Detection, distinct
from castviewer.faces.view import Still, View, fitted_size

STRIDE = 8  # pixels to a cell of the network's output
USUAL_HEIGHT = 32  # pixels; it knows faces from about half that to twice that

_SWEEP_SECONDS = 0.7
_SCALE_STEP, _COARSEST_SIDE = 2.5, 60
_PROPOSING_ODDS, _FINDING_ODDS, _FOLLOWING_ODDS, _LEAST_ODDS = -3.0, -1.0, -3.5, -6.0  # log odds
_PLAIN_ODDS = 2.0  # a face this sure, where one was a moment ago, needs no look at its mirror image
_MOST_PROPOSALS = 2000
_NEAR_MARGIN, _NEAR_SIDE = 2.0, 96
_NEAR_IOU = 0.15
_SAME_IOU = 0.45
_LANDMARK_SIDE = 80
_MIRRORED_LANDMARKS = [1, 0, 2, 4, 3]
_REAL_FACE = Box(-0.03, -0.02, 1.06, 0.95)  # within its box: drawn faces are longer and narrower
_TEMPERATURE = 3.0  # softens its scores, which are overconfident on real faces
_PATCH, _REACH, _LEAST_MATCH = 24, 14, 0.6  # template matching: pixels a side, pixels searched each way, correlation


class _Cells(NamedTuple):
    """What cells of the output say, in fractions of the image."""

    odds: np.ndarray
    boxes: np.ndarray
    landmarks: np.ndarray
    facing: np.ndarray  # the cosine of the head's turn


class _Face(NamedTuple):
    odds: float
    box: Box
    landmarks: np.ndarray
    facing: float


class BuiltInDetector:
    name = "builtin-1"
    family = "builtin"

    def __init__(self) -> None:
        self._session = runtime.load(resource("detector.onnx"))

    def sweep_seconds(self, view: View) -> float:
        return _SWEEP_SECONDS

    def sweep(self, view: View, finest: int) -> list[Detection]:
        """A look at the whole picture, at several sizes, proposes places. A closer look at each decides."""
        image = view.colour(WHOLE, *fitted_size(view, finest))
        levels: list[_Cells] = []
        while not levels or max(image.shape[:2]) >= _COARSEST_SIDE:
            levels.append(self._cells(image, _PROPOSING_ODDS))
            size = np.ceil(np.divide(image.shape[1::-1], _SCALE_STEP)).astype(int)
            image = cv2.resize(cv2.blur(image, (3, 3)), size.tolist())
        odds, boxes, *_ = map(np.concatenate, zip(*levels, strict=True))
        kept = cv2.dnn.NMSBoxes(boxes.tolist(), (odds - _PROPOSING_ODDS).tolist(), 0, 0.3)[:_MOST_PROPOSALS]
        # A good proposal needs less of the closer look.
        needed = np.maximum(_FINDING_ODDS - (odds - _FINDING_ODDS) / 2, _FOLLOWING_ODDS)
        return distinct(filter(None, (self._search(view, Box(*boxes[row].tolist()), needed[row]) for row in kept)))

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        found = self._search(view, box, _FOLLOWING_ODDS, _PLAIN_ODDS)
        if found or not before or not (followed := _match_template(before, box, view)):
            return found
        return self._search(view, followed, _FOLLOWING_ODDS)

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        face = self._face(Still(crop).colour(WHOLE, _LANDMARK_SIDE, _LANDMARK_SIDE), crops.centre())
        return face.landmarks if face and face.odds >= _FOLLOWING_ODDS else None

    def _search(self, view: View, box: Box, least_odds: float, enough_odds: float = np.inf) -> Detection | None:
        region = box.square(view.aspect, _NEAR_MARGIN)
        width, height = box.w / region.w, box.h / region.h
        expected = Box((1 - width) / 2, (1 - height) / 2, width, height)
        face = self._face(view.colour(region, _NEAR_SIDE, _NEAR_SIDE), expected, enough_odds)
        if face is None or face.odds < least_odds:
            return None
        score = 1 / (1 + np.exp(-face.odds / _TEMPERATURE))
        return Detection(region.part(face.box).part(_REAL_FACE), float(score), min(max(face.facing, 0.0), 1.0))

    def _face(self, image: np.ndarray, expected: Box, enough_odds: float = np.inf) -> _Face | None:
        """The mean of what the image and its mirror image show there. Clutter seldom convinces both ways."""
        plain = _face_at(self._cells(image, _LEAST_ODDS), expected)
        if plain is None or plain.odds >= enough_odds:
            return plain
        odds, boxes, landmarks, facing = self._cells(cv2.flip(image, 1), _LEAST_ODDS)
        boxes[:, 0], landmarks[..., 0] = 1 - boxes[:, 0] - boxes[:, 2], 1 - landmarks[..., 0]
        other = _face_at(_Cells(odds, boxes, landmarks[:, _MIRRORED_LANDMARKS], facing), plain.box)
        other = other or plain._replace(odds=_LEAST_ODDS)
        box = Box(*(np.add(plain.box, other.box) / 2).tolist())
        landmarks = (plain.landmarks + other.landmarks) / 2
        return _Face(float(plain.odds + other.odds) / 2, box, landmarks, float(plain.facing + other.facing) / 2)

    def _cells(self, image: np.ndarray, least_odds: float) -> _Cells:
        height, width = image.shape[:2]
        padded = cv2.copyMakeBorder(image, 0, -height % 16, 0, -width % 16, cv2.BORDER_REPLICATE)
        output = self._session.run(None, {"pixels": padded[None]})[0][0]
        rows, columns = np.nonzero(output[..., 0] > least_odds)
        cells, size = output[rows, columns], np.array([width, height])
        middles = (np.column_stack([columns, rows]) + 0.5 + cells[:, 1:3]) * STRIDE
        sides = np.exp(cells[:, 3:5]) * USUAL_HEIGHT
        landmarks = middles[:, None] + cells[:, 5:15].reshape(-1, 5, 2) * sides[:, 1:, None]
        boxes = np.hstack([(middles - sides / 2) / size, sides / size])
        return _Cells(cells[:, 0], boxes, landmarks / size, cells[:, 15])


def _face_at(cells: _Cells, expected: Box) -> _Face | None:
    """The face that best combines being sure and being there, as the mean of the cells that see it."""
    overlaps = _ious(cells.boxes, np.array(expected))
    if not np.any(overlaps >= _NEAR_IOU):
        return None
    probabilities = 1 / (1 + np.exp(-cells.odds))
    best = cells.boxes[np.argmax(probabilities * overlaps * (overlaps >= _NEAR_IOU))]
    same = _ious(cells.boxes, best) >= _SAME_IOU
    shares = same * probabilities / probabilities[same].sum()
    landmarks = np.einsum("c,c...->...", shares, cells.landmarks)
    return _Face(cells.odds[same].max(), Box(*shares @ cells.boxes), landmarks, shares @ cells.facing)


def _ious(boxes: np.ndarray, box: np.ndarray) -> np.ndarray:
    """`Box.iou` for many rows at once."""
    sides = np.minimum(boxes[:, :2] + boxes[:, 2:], box[:2] + box[2:]) - np.maximum(boxes[:, :2], box[:2])
    shared = np.maximum(sides[:, 0], 0) * np.maximum(sides[:, 1], 0)
    return shared / (boxes[:, 2] * boxes[:, 3] + box[2] * box[3] - shared)


def _match_template(before: View, box: Box, after: View) -> Box | None:
    """Where the box's content is in the next picture, if it can still be recognised."""
    patch = before.grey(box, _PATCH, _PATCH)
    reach = _REACH / _PATCH
    side = _PATCH + 2 * _REACH
    window = after.grey(box.part(Box(-reach, -reach, 1 + 2 * reach, 1 + 2 * reach)), side, side)
    _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED))
    return box.part(Box((x - _REACH) / _PATCH, (y - _REACH) / _PATCH, 1, 1)) if match >= _LEAST_MATCH else None
