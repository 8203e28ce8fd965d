"""The few fields of the ONNX file format that are needed to change a network's inputs and outputs.

Protobuf keeps every other field as it is. The onnx package is not used because importing it holds the GIL for over half
a second, which freezes the window.
"""

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message_factory import GetMessages

FLOAT, UINT8 = 1, 2  # of a tensor's elements
INT, INTS = 2, 7  # of an attribute

# Each field's number in onnx.proto, and its type. A * marks a list.
_MESSAGES = {
    "Model": {"graph": (7, "Graph")},
    "Graph": {"node": (1, "*Node"), "input": (11, "*Value"), "output": (12, "*Value"), "value_info": (13, "*Value")},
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
            scalar = {"int": Field.TYPE_INT64, "str": Field.TYPE_STRING}.get(kind)
            declared.field.add(name=name, number=number, label=label, type=scalar, type_name=None if scalar else kind)
    return schema


Model = GetMessages([_schema()])["Model"]
