"""Faces in pictures: detect, track, embed; and where the models come from."""
