"""Which tracker should follow a drawn box: mean shift, as in the paper, or one of OpenCV's."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from benchmarks import films
from castviewer.common.boxes import WHOLE, Box
from castviewer.faces.box_tracker import STEPS_PER_SECOND, follow_box, new_tracker, working_size
from castviewer.video.reader import Reader

_RUNS_PER_FILM = 6
_LABELS_PER_RUN = 8  # four seconds
_HELD_IOU = 0.3  # as in score.py


class MeanShift:
    """On a histogram of the first box's colours over those of the whole picture."""

    _BINS = ([0, 1, 2], [16] * 3, [0, 256] * 3)

    def init(self, frame: np.ndarray, window: tuple[int, int, int, int]) -> None:
        x, y, w, h = self._window = window
        channels, bins, ranges = self._BINS
        inside, whole = (cv2.calcHist([p], channels, None, bins, ranges) for p in (frame[y : y + h, x : x + w], frame))
        self._weights = (255 * inside / (whole + 1)).reshape(bins).astype(np.uint8)

    def update(self, frame: np.ndarray) -> tuple[bool, Any]:
        likely = self._weights[tuple(np.moveaxis(frame >> 4, 2, 0))]
        self._window = cv2.meanShift(likely, self._window, (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1))[1]
        return True, self._window


TRACKERS: dict[str, Callable[[], Any]] = {
    "mean shift": MeanShift,
    "KCF": cv2.TrackerKCF.create,
    "median flow": cv2.legacy.TrackerMedianFlow.create,
    "CSRT (used)": new_tracker,
}


def _runs(film: str) -> Iterator[tuple[list[np.ndarray], dict[int, Box]]]:
    """Frames of one shot, and by frame the labelled boxes of one person who stays in it."""
    with films.scanned(film) as session, Reader(video := session.video(1)) as reader:
        sightings = defaultdict(list)
        for moment, faces in sorted(films.labels(film).items()):
            for box, person in faces:
                if person not in "?-":
                    sightings[session.cast.films[1].shot_at(moment), person].append((moment, Box(*box)))
        runs = [run[:_LABELS_PER_RUN] for run in sightings.values() if len(run) >= _LABELS_PER_RUN]
        runs = [run for run in runs if run[-1][0] - run[0][0] <= _LABELS_PER_RUN / 2]
        for run in runs[:: -(-len(runs) // _RUNS_PER_FILM)]:
            start, size = run[0][0], working_size(video.width, video.height, run[0][1])
            truth = {round((moment - start) * STEPS_PER_SECOND): box for moment, box in run}
            numbers = [video.frame_at(start + step / STEPS_PER_SECOND) for step in range(max(truth) + 1)]
            yield [reader.picture(number).colour(WHOLE, *size) for number in numbers], truth


def main() -> None:
    cv2.setNumThreads(1)
    overlaps, seconds, steps = defaultdict(list), defaultdict(float), defaultdict(int)
    for film in films.FILMS:
        for frames, truth in _runs(film):
            for name, tracker in TRACKERS.items():
                started = time.process_time()
                boxes = dict(enumerate(follow_box(frames[0], truth[0], frames[1:], tracker()), 1))
                seconds[name] += time.process_time() - started
                steps[name] += len(boxes) + 1
                overlaps[name] += [boxes[at].iou(box) if at in boxes else 0 for at, box in truth.items() if at]
    print("\nFollowing a labelled face from its first box, for 3.5 s\ntracker      boxes  held   mean IoU  ms a step")
    for name, each in overlaps.items():
        held, cost = np.mean(np.array(each) >= _HELD_IOU), 1e3 * seconds[name] / steps[name]
        print(f"{name:13}{len(each):<7}{held:.3f}  {np.mean(each):.3f}     {cost:.1f}")
