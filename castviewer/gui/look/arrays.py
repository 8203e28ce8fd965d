"""Arrays as pictures. Any thread may make one."""

import numpy as np
from PySide6.QtGui import QImage


def array_image(pixels: np.ndarray) -> QImage:
    """From grey (h, w) or RGB (h, w, 3) values, 0 to 255."""
    data = np.ascontiguousarray(np.clip(pixels, 0, 255), np.uint8)
    format = QImage.Format.Format_Grayscale8 if data.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(data.data, data.shape[1], data.shape[0], data.strides[0], format).copy()
