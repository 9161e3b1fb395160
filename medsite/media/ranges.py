"""Serving part of a file, which is how a browser seeks. Django has no support for it."""

import io
import os
import re
from pathlib import Path

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

ONE_RANGE = re.compile(r"bytes=([0-9]{0,19})-([0-9]{0,19})")
BLOCK_BYTES = 1 << 18


class Stretch(io.FileIO):
    """A file that ends early. It stays seekable, so the web server sends it without holding a thread."""

    end = 0

    def read(self, size: int | None = -1, /) -> bytes:
        left = max(0, self.end - self.tell())
        return super().read(left if size is None or size < 0 else min(size, left))


def ranged_response(request: HttpRequest, path: Path, content_type: str, etag: str) -> HttpResponseBase:
    """The one range that is asked for. Any other `Range` is ignored, as HTTP allows, and the whole file is sent."""
    file = Stretch(path)
    size = os.fstat(file.fileno()).st_size
    wanted = _wanted(request.headers.get("Range", ""), size) if request.headers.get("If-Range", etag) == etag else None
    start, file.end = wanted or (0, size)
    if start >= size:
        file.close()
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    file.seek(start)
    response = FileResponse(file, status=206 if wanted else 200, content_type=content_type, filename="original")
    response.block_size = BLOCK_BYTES
    response["Accept-Ranges"], response["ETag"], response["Content-Length"] = "bytes", etag, file.end - start
    if wanted:
        response["Content-Range"] = f"bytes {start}-{file.end - 1}/{size}"
    return response


def _wanted(header: str, size: int) -> tuple[int, int] | None:
    """The first byte, and the one after the last."""
    first, last = match.groups() if (match := ONE_RANGE.fullmatch(header)) else ("", "")
    if not first:
        return (max(0, size - int(last)), size) if last else None
    if not last:
        return int(first), size
    return (int(first), min(int(last) + 1, size)) if int(first) <= int(last) else None
