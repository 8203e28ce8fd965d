"""The files that an editing program is pointed at: one for a film, or one for each of its parts."""

from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from castviewer.project.records import Film, Span
from castviewer.video.parts import parts_of

_SLACK = 1e-3  # seconds


@dataclass(frozen=True)
class Media(Film):
    """The path, name, duration and clip are the file's own. The id is the film's."""

    key: str = ""  # tells it from all other media
    held: Span = (0.0, inf)  # the stretch of the film that it holds

    @classmethod
    def whole(cls, film: Film) -> "Media":
        return cls(**vars(film), key=str(film.id))

    @property
    def stem(self) -> str:
        """The number in film.ts.001 is all that tells it from the next part."""
        return self.name if self.held != Media.held and self.path.suffix[1:].isdigit() else super().stem

    def own(self, *spans: Span) -> list[Span]:
        """What it holds of these stretches of the film, counted from its own first picture."""
        first, last = self.held
        inside = [(max(start, first) - first, min(end, last) - first) for start, end in spans]
        return [(start, end) for start, end in inside if end - start > _SLACK or self.held == Media.held]


def media_of(film: Film) -> list[Media]:
    if not film.clip.parts:
        return [Media.whole(replace(film, path=_whole_file(film)))]
    present, media = dict(enumerate(parts_of(film.path))), []
    for number, name, start, end, timecode, delay in film.clip.parts:
        path = present.get(number, film.path.parent / name)
        layout = film.clip.layout and film.clip.layout._replace(delay=delay)
        clip = film.clip._replace(timecode=timecode, layout=layout, parts=())
        own = replace(
            film, path=path, name=film.name.removesuffix(film.path.name) + path.name, duration=end - start, clip=clip
        )
        media.append(Media(**vars(own), key=f"{film.id}-{number}", held=(start, end)))
    return media


def _whole_file(film: Film) -> Path:
    """No program opens film.mkv.002, so such a film goes by the file that joining its parts gives."""
    is_in_pieces = film.clip.framing.is_joined and film.path.suffix[1:].isdigit()
    return film.path.with_suffix("") if is_in_pieces else film.path
