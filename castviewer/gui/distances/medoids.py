"""The first paper's own output: the top K medoids, each with its cluster."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from castviewer.api import METHODS, Face, Job
from castviewer.api.research import WITH_MEDOIDS, Cluster
from castviewer.common.wording import counted
from castviewer.gui.distances.controls import choice
from castviewer.gui.look.painting import CENTRE, SMOOTH, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, column, named, row, scroller, well

TITLE = "Top Medoids"

_ADVICE = (
    "The cast list as the first paper gives it: the face at the centre of each of K clusters, the largest first, and"
    " then its faces from near to far. An actor can appear once for each pose. Nothing is changed."
)
_MOST = 60
_MEDOID, _MEMBER, _GAP, _COUNT = 72, 56, 6, 72
_ROW = _MEDOID + 2 * _GAP


class MedoidGallery(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, TITLE, _ADVICE, "Done")
        self._document = document
        self._job: Job | None = None
        self.distance = choice("Distance", {name: METHODS[name] for name in WITH_MEDOIDS})
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Number of clusters")
        self.slider.setRange(1, _MOST)
        self.slider.setValue(min(max(len(document.cast.people), 2), _MOST))
        self.rows, self._count = ClusterRows(document), Label(role="heading")
        self._count.setFixedWidth(56)
        self.cancel.hide()
        self.slider.valueChanged.connect(self._ask)
        self.distance.activated.connect(self._ask)
        self.finished.connect(self._stop)
        gallery = well(scroller(column(self.rows, STRETCH)))
        self.show_parts(
            row(self._count, self.slider, 8, self.distance), gallery, focus=self.slider, width=900, height=680
        )
        self._ask()

    @property
    def _wanted(self) -> tuple[str, int]:
        return self.distance.currentData(), self.slider.value()

    def _ask(self) -> None:
        """One job at a time: the first aligns the faces, and cancelling it would throw that away."""
        self._count.setText(f"K = {self.slider.value()}")
        if self._job is None:
            work = partial(self._document.session.distances.medoids, *self._wanted)
            self._job = self._document.jobs.start(
                "Finding medoids", work, partial(self._take, self._wanted), self._give_up
            )

    def _take(self, asked: tuple[str, int], clusters: list[Cluster]) -> None:
        if self._job:
            self._job = None
            self.rows.show_clusters(clusters)
            if asked != self._wanted:
                self._ask()

    def _give_up(self) -> None:
        if self._job:
            self.reject()

    def _stop(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel()


class ClusterRows(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.clusters: Sequence[Cluster] | None = None
        self._thumbnails = document.thumbnails
        self._thumbnails.loaded.connect(self.update)
        self.setAccessibleName("Clusters")
        self.setFixedHeight(_ROW)

    def show_clusters(self, clusters: Sequence[Cluster]) -> None:
        self.clusters = clusters
        self.setAccessibleDescription(", ".join(map(_size_text, clusters)))
        self.setFixedHeight(max(len(clusters), 1) * _ROW)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, left = colours(), _MEDOID + _COUNT + 2 * _GAP
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if not self.clusters:
                words = "Aligning the faces…" if self.clusters is None else "There are no faces to cluster."
                write(painter, QRectF(self.rect()), words, look.muted, font(), CENTRE)
                return
            for line in range(event.rect().top() // _ROW, min(event.rect().bottom() // _ROW + 1, len(self.clusters))):
                cluster, area = self.clusters[line], QRectF(_GAP, line * _ROW + _GAP, _MEDOID, _MEDOID)
                paint_face(painter, area, self._thumbnails.get(cluster.medoid.id), 8)
                outline(painter, inset(area, 1), look.accent, 7, 2)
                beside = QRectF(area.right(), area.top(), _COUNT + _GAP, _MEDOID)
                write(painter, beside, _size_text(cluster), look.muted, font(0.9), CENTRE)
                for place, face in enumerate(_spread(cluster.others, (self.width() - left) // (_MEMBER + _GAP))):
                    tile = QRectF(left + place * (_MEMBER + _GAP), area.center().y() - _MEMBER / 2, _MEMBER, _MEMBER)
                    paint_face(painter, tile, self._thumbnails.get(face.id), 6)


def _size_text(cluster: Cluster) -> str:
    return counted(len(cluster.others) + 1, "face")


def _spread(faces: Sequence[Face], room: int) -> Sequence[Face]:
    """Evenly from first to last, as the nearest alone would make any cluster look pure."""
    return faces if len(faces) <= room else [faces[place * len(faces) // room] for place in range(room)]
