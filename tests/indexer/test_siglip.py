import platform
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import siglip
from indexer.siglip_convert import weights
from indexer.siglip_graph import MICROSOFT, Graph, quantise
from tests.indexer import siglip_reference
from tests.media import PICTURES, draw


@pytest.fixture(scope="module")
def reference():
    with np.load(siglip_reference.FILE) as file:
        return {name: vectors.astype(np.float32) for name, vectors in file.items()}


def test_picture_vectors_match_those_of_transformers(reference):
    cosines = (np.array(list(map(siglip.embed_frame, siglip_reference.pictures()))) * reference["pictures"]).sum(axis=1)
    assert cosines.min() > 0.975
    assert cosines.mean() > 0.99


def test_text_vectors_match_those_of_transformers(reference):
    assert (siglip.embed_texts(siglip_reference.TEXTS) * reference["texts"]).sum(axis=1).min() > 0.99


def test_each_drawing_is_found_by_its_name():
    cosines = siglip.embed_texts(list(PICTURES)) @ np.array([siglip.embed_frame(draw(name)) for name in PICTURES]).T
    assert cosines.argmax(axis=1).tolist() == list(range(len(PICTURES)))


def test_any_text_has_a_unit_vector():
    assert np.linalg.norm(siglip.embed_texts(["", "\0", "caf\udce9"]), axis=1) == pytest.approx(1)
    assert siglip.embed_texts([]).shape == (0, 768)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(0, 2**32), st.floats(-3, 3))
def test_codes_stand_for_the_weights_and_no_pair_can_saturate(seed, mean):
    matrix = np.random.default_rng(seed).normal(mean, 1, (16, 8)).astype(np.float32)
    codes, scales = quantise(matrix)
    assert (np.abs(codes * scales - matrix) <= 0.501 * scales).all()
    assert 255 * np.abs(codes[::2].astype(int) + codes[1::2]).max() < 2**15


def test_products_are_right_on_a_processor_without_vnni(tmp_path):
    """Valgrind's processor has AVX2 and nothing newer. Ones make every factor as large as it can be."""
    graph, ones = Graph(weights(), "text_model"), np.ones((768, 16), np.float32)
    plain = np.full(ones.shape, 127, np.int8), ones[0] / 127
    products = [graph.eight_bit_product("x", ones), graph.node("DynamicQuantizeMatMul", "x", *plain, domain=MICROSOFT)]
    onnx.save(graph.model(products), tmp_path / "model.onnx")
    script = """if True:
        import numpy, onnxruntime
        sums = onnxruntime.InferenceSession("model.onnx").run(None, {"x": numpy.ones((1, 64, 768), "float32")})
        print(*(part.min() for part in sums))
    """
    printed = subprocess.check_output(["valgrind", "-q", "--tool=none", sys.executable, "-c", script], cwd=tmp_path)
    ours, plain_sum = map(float, printed.split())
    assert ours == pytest.approx(768, rel=0.01)
    assert plain_sum < 400 or platform.machine() != "x86_64"


def test_the_model_for_a_gpu_is_exact(reference):
    session = siglip.open_session(siglip.converted_for_gpu() / "vision_model.onnx")
    assert siglip.run(session, siglip.patches(siglip_reference.pictures()[0])) @ reference["pictures"][0] > 0.9995


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_is_listed_but_does_not_work_leaves_the_eight_bit_model_in_use(monkeypatch):
    monkeypatch.setattr(siglip, "gpu_providers", lambda: ["ROCMExecutionProvider"])
    assert "ROCMExecutionProvider" not in onnxruntime.get_available_providers()
    vector = siglip.run(siglip.picture_session.__wrapped__(), siglip.patches(draw("car")))
    assert np.array_equal(vector, siglip.embed_frame(draw("car")))
