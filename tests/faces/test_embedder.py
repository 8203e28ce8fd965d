import cv2
import numpy as np
import onnx
import pytest

from castviewer.errors import CastviewerError
from castviewer.faces import crops
from castviewer.faces.embedder import OnnxEmbedder, align, unit
from castviewer.faces.feature_maps import unpack
from tests.two_people import PORTRAITS, cutout

LANDMARKS = np.array([[0.40, 0.42], [0.59, 0.46], [0.49, 0.54], [0.40, 0.62], [0.56, 0.66]])


@pytest.fixture
def crop():
    return cv2.resize(cutout(PORTRAITS[0])[:240, 104:344, :3], (crops.SIDE, crops.SIDE), interpolation=cv2.INTER_AREA)


@pytest.fixture
def colour_sensitive_model(tmp_path):
    """A linear network: any other order, scale or place of the pixels gives other numbers."""
    weights = np.random.default_rng(0).normal(size=(16, 3, 16, 16)).astype(np.float32)
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Conv", ["face", "weights"], ["numbers"], strides=[16, 16])],
        "linear",
        [onnx.helper.make_tensor_value_info("face", onnx.TensorProto.FLOAT, [1, 3, 112, 112])],
        [onnx.helper.make_tensor_value_info("numbers", onnx.TensorProto.FLOAT, [1, 16, 7, 7])],
        [onnx.numpy_helper.from_array(weights, "weights")],
    )
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 13)], ir_version=8)
    onnx.save(model, tmp_path / "linear.onnx")
    return tmp_path / "linear.onnx"


def test_a_face_reaches_the_network_as_opencv_gives_it_to_sface(crop, colour_sensitive_model):
    theirs = cv2.FaceRecognizerSF.create(str(colour_sensitive_model), "")
    aligned = theirs.alignCrop(crop, np.array([[0, 0, 0, 0, *(LANDMARKS * crops.SIDE - 0.5).ravel(), 1]], np.float32))
    assert np.abs(align(crop, LANDMARKS).astype(int) - aligned).mean() < 0.1
    ours = OnnxEmbedder(colour_sensitive_model, "linear").embed(crop, LANDMARKS)
    assert ours @ unit(theirs.feature(aligned).ravel()) > 0.9999


def test_weights_in_a_file_beside_the_model_are_found(crop, colour_sensitive_model):
    apart = colour_sensitive_model.with_name("apart.onnx")
    onnx.save(onnx.load(colour_sensitive_model), apart, save_as_external_data=True, location="apart.onnx.data")
    vectors = [OnnxEmbedder(path, "linear").embed(crop, LANDMARKS) for path in (colour_sensitive_model, apart)]
    assert np.array_equal(*vectors)


def edited(path, edit):
    model = onnx.load(path)
    edit(model.graph)
    onnx.save(model, other := path.with_name("edited.onnx"))
    return other


def declare(name, shape):
    return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("extra", [declare("unused", [8]), declare("weights", [16, 3, 16, 16])], ids=lambda x: x.name)
def test_inputs_that_nobody_has_to_give_are_passed_over(crop, colour_sensitive_model, extra, place):
    other = edited(colour_sensitive_model, lambda graph: graph.input.insert(place, extra))
    vectors = [OnnxEmbedder(path, "linear").embed(crop, LANDMARKS) for path in (colour_sensitive_model, other)]
    assert np.array_equal(*vectors)


def need_a_bias(graph):
    graph.input.append(declare("bias", [16]))
    graph.node[0].input.append("bias")


def take_larger_faces(graph):
    graph.input[0].CopyFrom(declare("face", [1, 3, 128, 128]))
    graph.output[0].CopyFrom(declare("numbers", [1, 16, 8, 8]))


@pytest.mark.parametrize("edit", [need_a_bias, take_larger_faces])
def test_a_network_that_cannot_take_a_face_is_refused_at_once(colour_sensitive_model, edit):
    with pytest.raises(CastviewerError, match=r"edited\.onnx does not take aligned 112x112 faces"):
        OnnxEmbedder(edited(colour_sensitive_model, edit), "linear")


def test_prelu_gives_what_onnx_defines(crop, colour_sensitive_model):
    slopes = np.linspace(-0.5, 1.5, 16, dtype=np.float32).reshape(16, 1, 1)

    def add_prelu(graph):
        graph.node[0].output[0] = "linear"
        graph.node.append(onnx.helper.make_node("PRelu", ["linear", "slopes"], ["numbers"]))
        graph.initializer.append(onnx.numpy_helper.from_array(slopes, "slopes"))

    linear = OnnxEmbedder(colour_sensitive_model, "linear").embed(crop, LANDMARKS).reshape(16, 7, 7)
    bent = OnnxEmbedder(edited(colour_sensitive_model, add_prelu), "bent").embed(crop, LANDMARKS)
    assert bent == pytest.approx(unit(np.where(linear < 0, slopes * linear, linear).ravel()), abs=1e-6)


@pytest.mark.parametrize("shape", [[1, 3, 112, 112], ["faces", 3, "height", "width"]])
def test_maps_are_the_last_wide_layer_whatever_size_is_declared(crop, colour_sensitive_model, shape):
    def add_a_wide_layer(graph):
        graph.input[0].CopyFrom(declare("face", shape))
        graph.node[0].output[0] = "narrow"
        for name, sides in (("widen", (48, 16, 1, 1)), ("sum_up", (8, 48, 7, 7))):
            graph.initializer.append(onnx.numpy_helper.from_array(np.ones(sides, np.float32), name))
        graph.node.append(onnx.helper.make_node("Conv", ["narrow", "widen"], ["wide"]))
        graph.node.append(onnx.helper.make_node("Conv", ["wide", "sum_up"], ["numbers"]))
        graph.output[0].CopyFrom(declare("numbers", [1, 8, 1, 1]))

    narrow, none = OnnxEmbedder(colour_sensitive_model, "linear").describe(crop, LANDMARKS)
    maps = OnnxEmbedder(edited(colour_sensitive_model, add_a_wide_layer), "wide").describe(crop, LANDMARKS)[1]
    assert none is None
    assert np.corrcoef(unpack(maps)[..., 0].ravel(), narrow.reshape(16, -1).sum(axis=0))[0, 1] > 0.9
