"""onnxruntime, set up to stay on this computer and on the thread that calls it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads

import onnxruntime
from google.protobuf.message import DecodeError

from castviewer.errors import CastviewerError
from castviewer.faces.onnx_format import Model

_ERRORS_ONLY = 3


def load(path: Path, edit: Callable[[Any], None] = lambda graph: None) -> onnxruntime.InferenceSession:
    """`edit` may change the network's graph first. The scan runs a chunk on each core, so a session has one thread."""
    unusable = CastviewerError(f"{path.name} is not an ONNX model that can be run.")
    try:
        model: Any = Model.FromString(path.read_bytes())
    except DecodeError as error:
        raise unusable from error
    edit(model.graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    # A model given as bytes would look for its separate weights in the working directory.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.absolute().parent)
    )
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower base class
        raise unusable from error
