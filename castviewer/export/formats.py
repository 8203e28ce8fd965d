"""The one list of export formats, for the window and the command line. It imports nothing heavy."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from castviewer.errors import CastviewerError
from castviewer.project.records import Film
from castviewer.project.shots import Query

DEFAULT_GAP = 1.0
DEFAULT_HANDLES = 0.5
CHARTS = {
    "presence": "Who is on screen when",
    "groups": "Screen time",
    "films": "Film by film",
    "network": "Who is with whom",
}
DEFAULT_CHART = "presence"
TABLES = (*CHARTS, "ties")


class Choices(NamedTuple):
    """What to export. People and films are given by id or by name; none means all."""

    people: Sequence[int | str] = ()  # objects too
    films: Sequence[int | str] = ()
    gap: float = DEFAULT_GAP  # appearances at most this many seconds apart are joined
    handles: float | None = None  # seconds around each select: `DEFAULT_HANDLES`, or none around found shots
    timeline_start: str | None = None  # a timecode, in place of the clip's own
    method: str | None = None  # whose distances; by default the project's
    whole_shots: bool = False  # selects run from cut to cut, with no gap joined and no handles
    shots: Query | None = None  # export the shots that this finds, in place of people's appearances
    burn_in: bool = False  # the reel shows names and source timecode
    chart: str | None = None  # one of `CHARTS`, or for a table one of `TABLES`
    by: str | None = None  # the field whose values are counted, in place of people
    together: str = "shot"  # what two people share: a frame, a shot or a scene


class Format(NamedTuple):
    title: str
    description: str
    suffix: str  # empty for a folder
    shape: Literal["file", "film", "folder", "file per film"]  # a film is too large to be made in memory
    place: str  # module:function in writers/, imported when first used
    choices: tuple[str, ...] = ()  # the `Choices` that it heeds, besides people and films
    names_files: bool = False  # it goes with the films' files in another program, and so with each part of a film

    def is_folder(self, films: Mapping[int, Film], chosen: Collection[int | str] = ()) -> bool:
        """Whether an export of these films, or of those with the `chosen` ids, is a folder."""
        parts = [len(film.clip.parts) for id, film in films.items() if id in chosen or not chosen]
        is_several = len(parts) > 1 or (self.names_files and sum(parts) > 1)
        return self.shape == "folder" or (self.shape == "file per film" and is_several)


_SELECTS = ("shots", "whole_shots", "gap", "handles")
_FIGURE = ("chart", "by", "together")
_MARKERS = ("shots", "gap", "timeline_start")

FORMATS = {
    "html": Format(
        "Report",
        "A web page: portraits, screen time, the charts, and how they were made",
        ".html",
        "file",
        "as_html:render",
        ("by", "together", "gap"),
    ),
    "png": Format("Cast sheet", "One picture with everyone's portrait and name", ".png", "file", "as_png:render"),
    "svg": Format("Chart (SVG)", "A chart to edit or put on a web page", ".svg", "file", "as_chart:svg", _FIGURE),
    "pdf": Format("Chart (PDF)", "A chart to print", ".pdf", "file", "as_chart:pdf", _FIGURE),
    "graphml": Format(
        "Network (GraphML)",
        "Who is with whom, for Gephi, igraph or NetworkX",
        ".graphml",
        "file",
        "as_chart:graphml",
        ("by", "together"),
    ),
    "mp4": Format(
        "Reel (MP4)",
        "One video of the shots, with sound, to watch or send",
        ".mp4",
        "film",
        "as_mp4:write",
        (*_SELECTS, "burn_in"),
    ),
    "shots": Format(
        "Shots",
        "A spreadsheet with a row for each shot: timecodes, size, people and words",
        ".csv",
        "file",
        "as_csv:shots",
        ("shots",),
    ),
    "csv": Format(
        "Appearances",
        "A spreadsheet with a row for each time that someone is on screen",
        ".csv",
        "file",
        "as_csv:appearances",
        ("gap",),
    ),
    "summary": Format(
        "Screen time", "A spreadsheet with a row for each person", ".csv", "file", "as_csv:summary", ("gap",)
    ),
    "per-film": Format(
        "Screen time by film",
        "A spreadsheet with a row for each person in each film",
        ".csv",
        "file",
        "as_csv:per_film",
    ),
    "together": Format(
        "Who is with whom",
        "A spreadsheet with a row for each two people who share a shot, film by film",
        ".csv",
        "file",
        "as_csv:together",
        ("together",),
    ),
    "groups": Format(
        "Screen time by a field",
        "A spreadsheet with a row for each value of a field, also by shot size",
        ".csv",
        "file",
        "as_csv:groups",
        ("by",),
    ),
    "table": Format(
        "A chart's table", "The figures that a chart is drawn from", ".csv", "file", "as_csv:figures", _FIGURE
    ),
    "company": Format(
        "Screen time and company",
        "One spreadsheet: each person's screen time in each film, and their time with each other person",
        ".csv",
        "file",
        "as_csv:company",
    ),
    "fcpxml": Format(
        "Final Cut Pro",
        "Clips with a keyword range for each person, and projects of selects",
        ".fcpxml",
        "file",
        "as_fcpxml:render",
        _SELECTS,
        names_files=True,
    ),
    "xml": Format(
        "Selects (Final Cut 7 XML)",
        "Sequences of selects, for Premiere Pro or Resolve",
        ".xml",
        "file",
        "as_xml:render",
        _SELECTS,
        names_files=True,
    ),
    "otio": Format(
        "Selects (OpenTimelineIO)",
        "One timeline of selects",
        ".otio",
        "file",
        "as_otio:render",
        _SELECTS,
        names_files=True,
    ),
    "edl": Format(
        "Resolve markers",
        "A Resolve marker for each appearance or shot",
        ".edl",
        "file per film",
        "as_edl:render",
        _MARKERS,
        names_files=True,
    ),
    "avid": Format(
        "Avid markers",
        "A Media Composer marker for each appearance or shot",
        ".txt",
        "file per film",
        "as_avid:markers",
        _MARKERS,
        names_files=True,
    ),
    "ale": Format(
        "Avid log (ALE)",
        "A bin of selects for Media Composer",
        ".ale",
        "file",
        "as_avid:log",
        _SELECTS,
        names_files=True,
    ),
    "keywords": Format(
        "Resolve keywords",
        "Who is in each clip, for Resolve's metadata import",
        ".csv",
        "file",
        "as_keywords:render",
        names_files=True,
    ),
    "eaf": Format(
        "ELAN annotations",
        "An ELAN file with a tier for each person",
        ".eaf",
        "file per film",
        "as_eaf:render",
        ("shots", "gap"),
        names_files=True,
    ),
    "vtt": Format(
        "Subtitles (WebVTT)",
        "Subtitles that say who is on screen",
        ".vtt",
        "file per film",
        "as_vtt:render",
        ("shots", "gap"),
    ),
    "json": Format(
        "Data (JSON)",
        "Every person, track and box, and how they were found",
        ".json",
        "file",
        "as_json:render",
        ("gap",),
    ),
    "crops": Format(
        "Face crops", "The stored pictures of faces, in a folder for each person", "", "folder", "as_crops:files"
    ),
    "npz": Format(
        "Distances (NumPy)", "The distance between each two face tracks", ".npz", "file", "as_npz:render", ("method",)
    ),
}


_CHART_AS_PNG = Format(
    "Chart (PNG)", "A chart for slides, at 300 dots an inch", ".png", "file", "as_chart:png", _FIGURE
)


def find_format(name: str, chart: str | None = None) -> Format:
    """With a chart, `png` is that chart and not the cast sheet."""
    if name == "png" and chart:
        return _CHART_AS_PNG
    if name not in FORMATS:
        raise CastviewerError(f"There is no format called {name}: choose from {', '.join(FORMATS)}.")
    return FORMATS[name]
