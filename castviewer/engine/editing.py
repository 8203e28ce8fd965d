"""The edits that must look at the film."""

from castviewer.project.editor import Editor
from castviewer.project.footage import piece_of


class FilmEditor(Editor):
    def cut_track(self, track: int, time: float) -> int:
        """Cut a track in two before the frame at `time`, each piece with a face of its own. Gives the second."""
        from castviewer.engine.models import project_models  # these load the decoder
        from castviewer.engine.pieces import describe_pieces, is_described

        project = self._project
        whole = self._cuttable(track, time)
        pieces = [piece_of(whole, 0, *span) for span in ((whole.start, time), (time, whole.end))]
        if bare := [piece for piece in pieces if piece.origin != "object" and not is_described(project, piece)]:
            describe_pieces(project, bare, project_models(project))
        return super().cut_track(track, time)
