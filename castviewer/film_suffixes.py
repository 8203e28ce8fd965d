"""Which files in a folder are taken for films. A file that is named outright may have any suffix."""

_DECODED = "mp4 m4v mov mkv webm avi mxf mts m2ts m2t ts mpg mpeg vob wmv asf flv ogv dv 3gp"
_CAMERA_RAW = "braw r3d crm nev"  # so that each is refused by name, and not passed over in silence

FILM_SUFFIXES = tuple(f".{suffix}" for suffix in f"{_DECODED} {_CAMERA_RAW}".split())
