"""onnxruntime, set up to stay on this computer and on the thread that calls it."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads

import onnxruntime

from castviewer.errors import CastviewerError

_ERRORS_ONLY = 3


def load(model: bytes, path: Path) -> onnxruntime.InferenceSession:
    """The scan runs a chunk on each core, so a session keeps to one thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    # A model given as bytes would look for its separate weights in the working directory.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.absolute().parent)
    )
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower base class
        raise CastviewerError(f"{path.name} is not an ONNX model that can be run.") from error
