"""A picture to search by, and its vector as a piece of a URL, so that no server has to remember it."""

import base64
import io

import numpy as np

from indexer.analysis import VECTOR_SIZE
from indexer.errors import RecountError

MAX_BYTES = 30_000_000
MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
SHRUNK = (896, 896)  # four times what the model sees


def picture_token(data: bytes) -> str:
    """1,024 URL-safe characters that stand for the picture in a search."""
    from indexer.siglip import embed_frame

    vector = embed_frame(read_picture(data))
    return base64.urlsafe_b64encode(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()).decode()


def token_vector(token: str) -> np.ndarray:
    try:
        vector = np.frombuffer(base64.urlsafe_b64decode(token), np.int8).astype(np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    if len(vector) != VECTOR_SIZE or not vector.any():
        raise RecountError("The picture in this link is damaged. Upload it again.")
    return vector / np.linalg.norm(vector)


def read_picture(data: bytes) -> np.ndarray:
    """Upright RGB, with white behind whatever is transparent."""
    from PIL import Image, ImageOps

    if len(data) > MAX_BYTES:
        raise RecountError(f"The picture is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        image.draft("RGB", SHRUNK)  # a JPEG need not be decoded at its full size
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey, not scale it
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise RecountError(f"The picture has more than the limit of {MAX_PIXELS // 10**6} million pixels.") from error
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:  # each of Pillow's decoders has its own
        raise RecountError(f"The picture is damaged, or is not one of: {', '.join(FORMATS)}.") from error
    image.thumbnail(SHRUNK)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))
