import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from indexer.archive import pack, unpack
from indexer.errors import RecountError

ARRAYS = arrays.arrays(
    st.sampled_from([np.float16, np.float32, np.float64, np.int64, np.uint16, np.bool_]),
    arrays.array_shapes(min_dims=0, min_side=0),
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(ARRAYS, st.text(st.characters()))
def test_any_array_and_text_come_back(array, text):
    meta, found = unpack("thing", pack("thing", {"text": text}, {"plain": array, "transposed": array.T}))
    assert meta == {"text": text}
    np.testing.assert_array_equal(found["plain"], array, strict=True)
    np.testing.assert_array_equal(found["transposed"], array.T, strict=True)


def test_numpy_values_in_the_json_become_plain():
    assert unpack("thing", pack("thing", {"a": np.float32(0.5), "b": np.arange(2)}, {})) == (
        {"a": 0.5, "b": [0, 1]},
        {},
    )


def test_a_newer_version_is_refused_and_an_older_one_read():
    data = pack("detector", {"a": 1}, {}, version=2)
    assert unpack("detector", data, version=3)[0] == {"a": 1}
    with pytest.raises(RecountError, match="detector was written by a newer Recount"):
        unpack("detector", data)


def test_another_kind_is_refused():
    with pytest.raises(RecountError, match="Expected a stored detector, but found a codebook"):
        unpack("detector", pack("codebook", {}, {}))


def test_every_truncation_is_reported_as_damage():
    data = pack("detector", {}, {"weights": np.ones(3)})
    for length in range(len(data)):
        with pytest.raises(RecountError, match="detector is damaged"):
            unpack("detector", data[:length])
