"""Deciding, as a film is added, which picture in its file is the film: the stream, the eye, and the way up."""

from collections import Counter
from pathlib import Path

import numpy as np

from castviewer.common.boxes import WHOLE
from castviewer.faces.models import load_models
from castviewer.faces.settings import BUILT_IN
from castviewer.faces.view import Still, fitted_size
from castviewer.video.clip import Framing
from castviewer.video.container import moving_stream
from castviewer.video.film import Video, open_video
from castviewer.video.reader import Reader

_NARROWEST_EYE, _WIDEST_EYE = 1.25, 2.6  # width over height: beyond these, an eye was squeezed to fit half a frame
_SAMPLE_SIDE = 384
_SURE_SCORE = 0.8
_LEAST_SAMPLES, _MOST_SAMPLES = 10, 40
_GOLDEN_RATIO = 0.618


def framed_video(path: Path, joined: bool = False) -> Video:
    video = open_video(path, Framing(moving_stream(path, joined), is_joined=joined))
    framing = video.framing._replace(halves=video.stereo_halves, is_squeezed=_is_squeezed(video))
    return video.framed(framing._replace(quarter_turns=_quarter_turns(video.framed(framing))))


def _is_squeezed(video: Video) -> bool:
    across, down = video.stereo_halves
    aspect = (video.width / video.height) ** (1 if video.turn[0] else -1) * down / across
    is_square = abs(aspect - 1) < 0.02  # as in VR180
    return (across > 1 and aspect < _NARROWEST_EYE and not is_square) or (down > 1 and aspect > _WIDEST_EYE)


def _quarter_turns(video: Video) -> int:
    """Clockwise, to the way up in which the faces stand. In doubt, the film stays as it is.

    The built-in detector decides whatever models scan the film, as it seldom sees a face that is not upright.
    """
    detector = load_models(BUILT_IN, lambda _: None).detector
    votes: Counter[int] = Counter()
    samples, patience = _sample_frames(video), min(4 + video.duration / 10, 12)
    side = min(_SAMPLE_SIDE, 2 * max(video.width, video.height))  # enlarging further shows no more faces
    with Reader(video, rough=True) as reader:
        for count, frame in enumerate(samples, 1):
            picture = reader.picture(frame)
            pixels = picture.colour(WHOLE, *fitted_size(picture, side))
            is_blank = np.all(pixels == pixels[0, 0])  # as is a film's black leader
            for turns in () if is_blank else range(4):
                faces = detector.sweep(Still(np.ascontiguousarray(np.rot90(pixels, -turns))), side)
                if any(face.score >= _SURE_SCORE for face in faces):
                    votes[turns] += 1
                    break
            turned = votes.total() - votes[0]
            if votes[0] >= turned + 2 or (count >= patience and not turned):
                return 0
    turns, most = max(votes.items(), key=lambda vote: vote[1], default=(0, 0))
    return turns if most >= max(len(samples) / 8, 2 * (votes.total() - most), 4 * votes[0], 2) else 0


def _sample_frames(video: Video) -> list[int]:
    """Keyframes from all over the film, as they are quick to decode. If there are few, also its first seconds."""
    keyframes = [keyframe.frame for keyframe in video.index.keyframes]
    spread = dict.fromkeys(keyframes[int(n * _GOLDEN_RATIO % 1 * len(keyframes))] for n in range(_MOST_SAMPLES))
    step = min(video.duration / 4, 1.0)
    early = np.arange(step, video.duration, step)[: max(_LEAST_SAMPLES - len(spread), 0)]
    return list(dict.fromkeys([*spread, *map(video.frame_at, early)]))
