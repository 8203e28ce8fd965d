"""Face pictures, read when first painted."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from castviewer.api import Person, Session
from castviewer.gui.state.worker import Failed, Worker

_KEPT = 1500  # about 120 MB
_WAITING = 300  # older requests have scrolled out of sight
_BATCH = 12


class Thumbnails(QObject):
    """Ask with `get` while painting, and paint again on `loaded`."""

    loaded = Signal()

    def __init__(self, worker: Worker, session: Session, failed: Failed, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._session = session
        self._images: OrderedDict[Hashable, QImage] = OrderedDict()
        self._wanted: OrderedDict[Hashable, Callable[[], np.ndarray | None]] = OrderedDict()
        self._last_portraits: dict[int, Hashable] = {}  # by person
        self._is_loading = False
        self._failed = failed
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)

    def get(self, face: int) -> QImage | None:
        """The face's stored crop, or None until it has been read."""
        return self._get(face, partial(self._session.face_picture, face))

    def portrait(self, person: Person) -> QImage | None:
        """After an edit of their tracks, the last portrait stands in until the new one has been chosen."""
        key = person.id, person.portrait.id, person.has_chosen_portrait, len(person.tracks), person.screen_time
        if (image := self._get(key, partial(self._session.portrait, person))) is None:
            return self._stored(self._last_portraits.get(person.id))
        self._last_portraits[person.id] = key
        return image

    def clear(self) -> None:
        self._images.clear()
        self.loaded.emit()

    def close(self) -> None:
        self._soon.timeout.disconnect()
        self._images.clear()

    def _get(self, key: Hashable, read: Callable[[], np.ndarray | None]) -> QImage | None:
        if key in self._images:
            self._images.move_to_end(key)
        elif key not in self._wanted:
            self._wanted[key] = read
            if len(self._wanted) > _WAITING:
                self._wanted.popitem(last=False)
            self._soon.start()
        return self._stored(key)

    def _stored(self, key: Hashable) -> QImage | None:
        """A null image stands for a face that could not be read, so that it is not asked for again."""
        image = self._images.get(key)
        return None if image is None or image.isNull() else image

    def _load(self) -> None:
        if self._is_loading or not self._wanted:
            return
        self._is_loading = True
        batch = dict(self._wanted.popitem() for _ in range(min(_BATCH, len(self._wanted))))

        def fail(error: BaseException) -> None:
            self._store(dict.fromkeys(batch, QImage()))
            self._failed(error)

        self._worker.submit(lambda: {key: _image(read()) for key, read in batch.items()}, self._store, fail)

    def _store(self, images: dict[Hashable, QImage]) -> None:
        self._images.update(images)
        for key in images:  # asked for again while it was being read
            self._wanted.pop(key, None)
        while len(self._images) > _KEPT:
            self._images.popitem(last=False)
        self._is_loading = False
        self._load()
        self.loaded.emit()


def _image(pixels: np.ndarray | None) -> QImage:
    return QImage() if pixels is None else array_image(pixels[..., ::-1])


def array_image(pixels: np.ndarray) -> QImage:
    """From grey (h, w) or RGB (h, w, 3) values, 0 to 255."""
    data = np.ascontiguousarray(np.clip(pixels, 0, 255), np.uint8)
    format = QImage.Format.Format_Grayscale8 if data.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(data.data, data.shape[1], data.shape[0], data.strides[0], format).copy()
