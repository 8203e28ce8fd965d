"""Loading an ONNX network into onnxruntime, set up to stay on this computer and on the thread that calls it."""

import os
import struct
from collections.abc import Callable
from math import prod
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads

import onnxruntime
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessages

from castviewer.errors import CastviewerError

_CPU = ["CPUExecutionProvider"]
_FATAL_ONLY = 4  # errors reach us as exceptions
_WEIGHTS_APART = 4  # the first version of the format in which weights need not be inputs too
FLOAT, UINT8 = 1, 2  # of a tensor's elements
_INT, _INTS = 2, 7  # of an attribute
_SHAPING_SIZE = 16  # a constant no larger may say how to reshape something

# The fields of onnx.proto that we edit, by number and type; * marks a list. Protobuf keeps the others as they are.
# The onnx package is not used because importing it holds the GIL for over half a second, which freezes the window.
_MESSAGES = {
    "Model": {"ir_version": (1, "int"), "graph": (7, "Graph"), "opset_import": (8, "*bytes")},
    "Graph": {
        "node": (1, "*Node"),
        "initializer": (5, "*Tensor"),
        "input": (11, "*Value"),
        "output": (12, "*Value"),
        "value_info": (13, "*Value"),
    },
    "Tensor": {"dims": (1, "*int"), "data_type": (2, "int"), "name": (8, "str"), "raw_data": (9, "bytes")},
    "Node": {"input": (1, "*str"), "output": (2, "*str"), "op_type": (4, "str"), "attribute": (5, "*Attribute")},
    "Attribute": {"name": (1, "str"), "i": (3, "int"), "ints": (8, "*int"), "type": (20, "int")},
    "Value": {"name": (1, "str"), "type": (2, "Type")},
    "Type": {"tensor_type": (1, "TensorType")},
    "TensorType": {"elem_type": (1, "int"), "shape": (2, "Shape")},
    "Shape": {"dim": (1, "*Dimension")},
    "Dimension": {"dim_value": (1, "int"), "dim_param": (2, "str")},
}


def _schema() -> FileDescriptorProto:
    schema = FileDescriptorProto(name="onnx")
    for message, fields in _MESSAGES.items():
        declared = schema.message_type.add(name=message)
        for name, (number, kind) in fields.items():
            label, kind = Field.LABEL_REPEATED if kind[0] == "*" else Field.LABEL_OPTIONAL, kind.lstrip("*")
            scalar = {"int": Field.TYPE_INT64, "str": Field.TYPE_STRING, "bytes": Field.TYPE_BYTES}.get(kind)
            declared.field.add(name=name, number=number, label=label, type=scalar, type_name=None if scalar else kind)
    return schema


_Model = GetMessages([_schema()])["Model"]


def load(path: Path, edit: Callable[[Any], None] = lambda model: None) -> onnxruntime.InferenceSession:
    """`edit` may change the model first."""
    unusable = CastviewerError(f"{path.name} is not an ONNX model that can be run.")
    try:
        model: Any = _Model.FromString(path.read_bytes())
    except DecodeError as error:
        raise unusable from error
    _drop_false_inputs(model)
    _expand_prelu(model.graph)
    edit(model)
    options = _options()
    # A model given as bytes would look for its separate weights in the working directory.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.absolute().parent)
    )
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, _CPU)
    except Exception as error:  # its errors share no narrower base class
        raise unusable from error
    session._model_bytes = None  # a second copy of the weights, kept only for a change of provider
    return session


def float_shapes(model: Any, names: list[str]) -> dict[str, list[int]]:
    """Of those values that hold floats, with 0 for a size that is unknown. Files seldom state them.

    onnxruntime works them out from a copy without the weights, which is quick.
    """
    graph = {"node": model.graph.node, "input": model.graph.input, "output": [{"name": name} for name in names]}
    outline: Any = _Model(ir_version=model.ir_version, opset_import=model.opset_import, graph=graph)
    for tensor in model.graph.initializer:
        if prod(tensor.dims) <= _SHAPING_SIZE:
            outline.graph.initializer.append(tensor)
        else:
            shape = {"dim": [{"dim_value": size} for size in tensor.dims]}
            kind = {"tensor_type": {"elem_type": tensor.data_type, "shape": shape}}
            outline.graph.input.add(name=tensor.name, type=kind)
    options = _options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        values = onnxruntime.InferenceSession(outline.SerializeToString(), options, _CPU).get_outputs()
    except Exception:  # loading the model itself will say that it is unusable
        return {}
    floats = (value for value in values if value.type == "tensor(float)")
    return {value.name: [size if isinstance(size, int) else 0 for size in value.shape] for value in floats}


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # the scan runs a chunk on each core
    options.log_severity_level = _FATAL_ONLY
    options.enable_cpu_mem_arena = False  # it holds the most that any run needed, and is hardly faster
    return options


def add_node(graph: Any, operation: str, inputs: list[str], output: str, **attributes: int | list[int]) -> None:
    node = graph.node.add(op_type=operation, input=inputs, output=[output])
    for name, value in attributes.items():
        kind = {"type": _INTS, "ints": value} if isinstance(value, list) else {"type": _INT, "i": value}
        node.attribute.add(name=name, **kind)


def _drop_false_inputs(model: Any) -> None:
    """Some files list their weights as inputs, which stops constant folding, or inputs that nothing reads."""
    graph = model.graph
    fed = {name for node in graph.node for name in node.input} - {weights.name for weights in graph.initializer}
    for unfed in [each for each in graph.input if each.name not in fed]:
        graph.input.remove(unfed)
    model.ir_version = max(model.ir_version, _WEIGHTS_APART)


def _expand_prelu(graph: Any) -> None:
    """PRelu(x, a) = a x + (1 - a) Relu(x). onnxruntime's own PRelu would take two thirds of SFace's time."""
    slopes = {weights.name for weights in graph.initializer if weights.data_type == FLOAT}
    for node in [node for node in graph.node if node.op_type == "PRelu" and node.input[1] in slopes]:
        (x, slope), [y] = node.input, node.output
        graph.node.remove(node)
        graph.initializer.add(name=f"{y}/one", data_type=FLOAT, raw_data=struct.pack("<f", 1))
        add_node(graph, "Sub", [f"{y}/one", slope], f"{y}/rest")
        add_node(graph, "Relu", [x], f"{y}/positive")
        add_node(graph, "Mul", [f"{y}/positive", f"{y}/rest"], f"{y}/bent")
        add_node(graph, "Mul", [x, slope], f"{y}/straight")
        add_node(graph, "Add", [f"{y}/bent", f"{y}/straight"], y)
