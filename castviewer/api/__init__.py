"""The one entry point for the window, the command line and Python."""

from castviewer.api.batch import analyze, cluster_images
from castviewer.api.opening import open, open_films
from castviewer.api.session import Session
from castviewer.engine.job import Job

__all__ = ["Job", "Session", "analyze", "cluster_images", "open", "open_films"]
