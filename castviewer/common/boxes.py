"""Rectangles, as fractions of the displayed picture."""

from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def shared_area(self, other: "Box") -> float:
        width = min(self.x + self.w, other.x + other.w) - max(self.x, other.x)
        height = min(self.y + self.h, other.y + other.h) - max(self.y, other.y)
        return width * height if width > 0 and height > 0 else 0.0

    def iou(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.shared_area(other)
        return shared and shared / (self.w * self.h + other.w * other.h - shared)

    def overlap(self, other: "Box") -> float:
        """The share of the smaller box that the two have in common."""
        shared = self.shared_area(other)
        return shared and shared / min(self.w * self.h, other.w * other.h)

    def square(self, aspect: float, margin: float = 1.0) -> "Box":
        """The square on screen around this box, `margin` times its longer side. `aspect` is width/height."""
        side = margin * max(self.w * aspect, self.h)
        x, y = self.centre
        return Box(x - side / aspect / 2, y - side / 2, side / aspect, side)

    def part(self, inner: "Box") -> "Box":
        """`inner`, given in fractions of this box, in fractions of the picture."""
        return Box(self.x + inner.x * self.w, self.y + inner.y * self.h, inner.w * self.w, inner.h * self.h)


WHOLE = Box(0.0, 0.0, 1.0, 1.0)
