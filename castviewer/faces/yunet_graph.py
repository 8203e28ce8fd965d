"""Rewiring the YuNet file, which declares a fixed 640x640 input, to run at any multiple of 32."""

from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from google.protobuf.message import DecodeError

from castviewer.errors import CastviewerError

STRIDES = (8, 16, 32)


def for_any_size(path: Path) -> bytes:
    """The network, taking BGR bytes as `pixels` and joining its twelve outputs into `scores` and `shapes`."""
    onnx = _messages()
    try:
        model = onnx.ModelProto.FromString(path.read_bytes())
    except DecodeError as error:
        raise CastviewerError(f"{path.name} is not an ONNX model that can be run.") from error
    graph = model.graph
    heads = {head: [f"{head}_{stride}" for stride in STRIDES] for head in ("cls", "obj", "bbox", "kps")}
    if {output.name for output in graph.output} != {name for names in heads.values() for name in names}:
        raise CastviewerError(f"{path.name} is not a YuNet face detector of 2023 or later.")

    def add(operation: str, inputs: list[str], output: str, **attributes: int | list[int]) -> None:
        node = graph.node.add(op_type=operation, input=inputs, output=[output])
        for name, value in attributes.items():
            kind = {"type": "INTS", "ints": value} if isinstance(value, list) else {"type": "INT", "i": value}
            node.attribute.add(name=name, **kind)

    add("Cast", ["pixels"], "floats", to=onnx.TensorProto.FLOAT)
    add("Transpose", ["floats"], graph.input[0].name, perm=[0, 3, 1, 2])
    for head, names in heads.items():
        add("Concat", names, head, axis=1)
    add("Mul", ["cls", "obj"], "product")
    add("Sqrt", ["product"], "scores")
    add("Concat", ["bbox", "kps"], "shapes", axis=2)
    del graph.input[:], graph.output[:], graph.value_info[:]
    shape = {"dim": [{"dim_value": 1}, {"dim_param": "height"}, {"dim_param": "width"}, {"dim_value": 3}]}
    graph.input.add(name="pixels", type={"tensor_type": {"elem_type": onnx.TensorProto.UINT8, "shape": shape}})
    for name in ("scores", "shapes"):
        graph.output.add(name=name, type={"tensor_type": {"elem_type": onnx.TensorProto.FLOAT}})
    return model.SerializeToString()


@cache
def _messages() -> ModuleType:
    """onnx's file format alone. Importing the package holds the GIL for half a second, which freezes the window."""
    package = find_spec("onnx")
    assert package and package.origin
    spec = spec_from_file_location("onnx_messages", Path(package.origin).with_name("onnx_ml_pb2.py"))
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
