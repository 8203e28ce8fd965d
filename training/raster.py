"""From sheets to pixels, and the shadows among them."""

import numpy as np

from castviewer.methods.kernels import kernel

FAR = -100.0


@kernel
def draw(points: np.ndarray, paint: np.ndarray, depth: np.ndarray, painted: np.ndarray) -> None:
    """Adds a sheet whose x and y are in pixels, where it is nearer than what is there."""
    side = len(depth)
    for row in range(points.shape[0] - 1):
        for column in range(points.shape[1] - 1):
            for corner in range(2):
                r, c = row + corner, column + corner
                ax, ay = points[r, c, 0], points[r, c, 1]
                bx, by = points[row + 1, column, 0], points[row + 1, column, 1]
                cx, cy = points[row, column + 1, 0], points[row, column + 1, 1]
                area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
                if abs(area) < 1e-7:
                    continue
                for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(max(ay, by, cy) + 1), side)):
                    for x in range(max(int(np.ceil(min(ax, bx, cx))), 0), min(int(max(ax, bx, cx) + 1), side)):
                        u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                        v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                        w = 1 - u - v
                        if min(u, v, w) < -1e-4:
                            continue
                        z = w * points[r, c, 2] + u * points[row + 1, column, 2] + v * points[row, column + 1, 2]
                        there = w * paint[r, c, 4] + u * paint[row + 1, column, 4] + v * paint[row, column + 1, 4]
                        if z > depth[y, x] and there > 0:
                            depth[y, x] = z
                            for k in range(4):
                                painted[y, x, k] = (
                                    w * paint[r, c, k] + u * paint[row + 1, column, k] + v * paint[row, column + 1, k]
                                )


@kernel
def unshadowed(depth: np.ndarray, light: np.ndarray, softness: float) -> np.ndarray:
    """0 to 1 for each pixel: how much of a light in that direction gets past what is nearer. Depth is in pixels."""
    side, flat = len(depth), max(np.hypot(light[0], light[1]), 1e-3)
    lit = np.ones(depth.shape, np.float32)
    for y in range(side):
        for x in range(side):
            if depth[y, x] > FAR:
                worst = -9.0
                for reach in (2.0, 3.0, 4.5, 6.5, 9.0, 12.0, 16.0, 22.0):
                    u, v = int(x + 0.5 + reach * light[0] / flat), int(y + 0.5 + reach * light[1] / flat)
                    if 0 <= u < side and 0 <= v < side:
                        worst = max(worst, (depth[v, u] - depth[y, x]) / reach - light[2] / flat)
                lit[y, x] = min(max(0.5 - worst / softness, 0.0), 1.0)
    return lit
