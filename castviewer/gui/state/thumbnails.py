"""Face pictures, read when first painted."""

from collections import OrderedDict, deque
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from castviewer.gui.state.worker import Failed, Worker

_KEPT = 1500  # about 120 MB
_WAITING = 300  # older requests have scrolled out of sight
_BATCH = 12


class Thumbnails(QObject):
    """Ask with `get` while painting, and paint again on `loaded`."""

    loaded = Signal()

    def __init__(
        self, worker: Worker, read: Callable[[int], np.ndarray | None], failed: Failed, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._worker = worker
        self._read = read
        self._images: OrderedDict[int, QImage] = OrderedDict()
        self._wanted: deque[int] = deque(maxlen=_WAITING)
        self._is_loading = False
        self._failed = failed
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)

    def get(self, face: int) -> QImage | None:
        """The face's stored crop, or None until it has been read."""
        if face in self._images:
            self._images.move_to_end(face)
            image = self._images[face]
            return None if image.isNull() else image
        if face not in self._wanted:
            self._wanted.append(face)
            self._soon.start()
        return None

    def clear(self) -> None:
        self._images.clear()
        self.loaded.emit()

    def close(self) -> None:
        self._soon.timeout.disconnect()
        self._images.clear()

    def _load(self) -> None:
        if self._is_loading or not self._wanted:
            return
        self._is_loading = True
        faces = [self._wanted.pop() for _ in range(min(_BATCH, len(self._wanted)))]

        def fail(error: BaseException) -> None:
            self._store(dict.fromkeys(faces, QImage()))
            self._failed(error)

        self._worker.submit(lambda: {face: _image(self._read(face)) for face in faces}, self._store, fail)

    def _store(self, images: dict[int, QImage]) -> None:
        self._images.update(images)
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
