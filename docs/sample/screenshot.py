"""Takes docs/screenshot.png: python docs/sample/screenshot.py LINK

LINK is the sign-in link that `recount serve` prints, on a library of the sample footage.
"""

import io
import shutil
import sys
from pathlib import Path
from urllib.parse import urljoin

from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH, RESULTS = 1240, 3


def screenshot(link: str) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1200})
        page.goto(link)
        page.goto(urljoin(link, "/?q=birthday"), wait_until="networkidle")
        bottom = page.locator(".hit").nth(RESULTS).evaluate("next => next.getBoundingClientRect().top")
        return Image.open(io.BytesIO(page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom})))


if __name__ == "__main__":
    coarser = screenshot(sys.argv[1]).convert("RGB").point(lambda level: 5 * round(level / 5))  # for a smaller file
    coarser.save(Path(__file__).parents[1] / "screenshot.png", optimize=True)
