"""Whole frames for the shots on show, decoded in the background."""

from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from castviewer.errors import CastviewerError
from castviewer.gui.player.decoder import KeptReader, picture_image
from castviewer.gui.state.document import Document
from castviewer.video.reader import Reader

_ROOM = 400, 225
_KEPT = 300  # about 100 MB


class Moment(NamedTuple):
    film: int
    time: float
    earliest: float  # a keyframe from here on will do in its place, as that needs no other frame decoded


class Stills(QObject):
    """Say what you `want` while painting, and paint again on `loaded`."""

    loaded = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._session = document.session
        self._images: OrderedDict[Moment, QImage] = OrderedDict()
        self._wanted: list[Moment] = []
        self._is_loading = False
        self._reader = KeptReader(partial(Reader, rough=True))  # the worker's
        self._worker = document.worker("stills", self)
        document.closing.connect(lambda: self._worker.submit(self._reader.close))

    def get(self, moment: Moment) -> QImage | None:
        """None until it is decoded, and a null image if the film cannot be read."""
        return self._images.get(moment)

    def want(self, moments: Iterable[Moment]) -> None:
        """These next, in this order, in place of those wanted before."""
        self._wanted = list(moments)[:_KEPT]
        for moment in self._wanted:
            if moment in self._images:
                self._images.move_to_end(moment)
        self._load()

    def retry(self) -> None:
        """A missing film may be back."""
        self._images = OrderedDict((moment, image) for moment, image in self._images.items() if not image.isNull())

    def _load(self) -> None:
        if not self._is_loading and (moment := next((m for m in self._wanted if m not in self._images), None)):
            self._is_loading = True
            self._worker.submit(partial(self._decode, moment), partial(self._store, moment))

    def _store(self, moment: Moment, image: QImage) -> None:
        self._images[moment], self._is_loading = image, False
        if len(self._images) > _KEPT:
            self._images.popitem(last=False)
        self._load()
        self.loaded.emit()

    def _decode(self, moment: Moment) -> QImage:
        try:
            video = self._session.video(moment.film)
            number = video.frame_at(moment.time)
            if (keyframe := video.keyframe_before(number).frame) >= video.frame_at(moment.earliest):
                number = keyframe
            return picture_image(self._reader.of(video).picture(number), _ROOM)
        except CastviewerError:  # the player says why
            return QImage()
