"""The values that `Session.review`, `Session.audit` and `Session.find` work with."""

from castviewer.engine.finding import Suggestion
from castviewer.engine.known_people import Known
from castviewer.faces.photos import SUFFIXES as PHOTO_SUFFIXES
from castviewer.people.recognition import Match
from castviewer.people.review.audit import Finding, Moment, Report
from castviewer.people.review.batches import BATCH, examples
from castviewer.people.review.questions import Candidate, Question, Queue

__all__ = [
    "BATCH", "PHOTO_SUFFIXES", "Candidate", "Finding", "Known", "Match", "Moment", "Question", "Queue", "Report",
    "Suggestion", "examples",
]  # fmt: skip
