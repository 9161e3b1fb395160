import io

import numpy as np
import pytest
from PIL import Image

from detection.search import example
from indexer.errors import RecountError
from indexer.siglip import embed_frame


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def test_a_token_stands_for_the_picture():
    image = Image.radial_gradient("L").convert("RGB")
    token = example.picture_token(saved(image))
    assert len(token) == 1024
    assert example.token_vector(token) @ embed_frame(np.asarray(image)) > 0.995


def test_pictures_are_read_as_people_see_them():
    exif = Image.Exif()
    exif[0x0112] = 6  # taken with the camera on its side
    assert example.read_picture(saved(Image.new("CMYK", (40, 20)), "JPEG", exif=exif)).shape == (40, 20, 3)
    assert example.read_picture(saved(Image.new("RGBA", (1, 1)))).tolist() == [[[255] * 3]]
    assert example.read_picture(saved(Image.new("I;16", (1, 1), 0x8000))).tolist() == [[[128] * 3]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "damaged, or is not one of: JPEG"),
        (lambda: saved(Image.radial_gradient("L"))[:200], "damaged"),
        (lambda: saved(Image.new("RGB", (9, 9)), "AVIF").replace(b"iloc", b"free"), "damaged"),
        (lambda: bytes(example.MAX_BYTES + 1), "30 MB"),
        (lambda: saved(Image.new("1", (9000, 9000))), "80 million pixels"),
    ],
)
def test_bad_pictures_are_refused(make, message):
    with pytest.raises(RecountError, match=message):
        example.picture_token(make())


@pytest.mark.parametrize("token", ["x", "é", "AAAA", "A" * 1024])
def test_bad_tokens_are_refused(token):
    with pytest.raises(RecountError, match="Upload it again"):
        example.token_vector(token)
