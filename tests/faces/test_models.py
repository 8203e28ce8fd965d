import hashlib
import shutil

from castviewer.faces.models import load_models


def test_a_model_file_is_hashed_again_only_when_it_has_changed(shared, tmp_path, monkeypatch):
    hashed, digest = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda file, kind: hashed.append(file.name) or digest(file, kind))
    model = tmp_path / "yunet.onnx"
    shutil.copyfile(next((shared / "models").glob("*yunet*.onnx")), model)
    first = load_models(str(tmp_path), print).names
    assert load_models(str(tmp_path), print).names == first and len(hashed) == 1
    model.write_bytes(model.read_bytes() + b"\x32\x01x")  # a description
    assert load_models(str(tmp_path), print).names != first
