import cv2
import numpy as np
import onnx
import pytest

from castviewer.engine.demo import PORTRAITS, cutout
from castviewer.faces import crops
from castviewer.faces.embedder import OnnxEmbedder, align, unit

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
