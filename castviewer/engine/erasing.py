"""The one edit without undo."""

from collections.abc import Callable

from castviewer.people.cache import erase_caches
from castviewer.project.cast import Cast
from castviewer.project.erasure import Erasure
from castviewer.project.project import Project


class Eraser:
    """Crops, descriptors, caches and history leave the disk. Film files are never touched.

    Do not call it inside `project.changing()`: the file is rewritten afterwards.
    """

    def __init__(self, project: Project) -> None:
        self._project = project

    def film(self, film: int) -> None:
        """Erase all that was found in a film and decided about it, and the people who are in no other."""
        self._erase(lambda cast: Erasure(cast, films=[cast.film(film).id]))

    def person(self, person: int) -> None:
        """Erase a person or an object, with every track that they have now."""
        self._erase(lambda cast: Erasure(cast, people=[person]))

    def _erase(self, plan: Callable[[Cast], Erasure]) -> None:
        with self._project.changing():
            plan(self._project.cast).carry_out(self._project)
        erase_caches()
        self._project.database.write("VACUUM")  # `secure_delete` misses the copies left when rows move between pages
