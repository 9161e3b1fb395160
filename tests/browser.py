"""Fixtures for tests in Chromium, against the site's own server in this process.

def test_something(page):  # signed in as an admin, on the `library` fixture's library
    page.goto("/events/")
"""

import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from medsite.models import Role, User
from medsite.wsgi import create_server

PATIENCE_MS = 90_000  # a cold Numba cache on a busy machine


@pytest.fixture(scope="module")
def browser():
    """For one module only, because Playwright holds this thread's event loop for as long as it runs."""
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


@pytest.fixture
def site(library):
    """The address of the running site."""
    server = create_server("127.0.0.1", 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown(timeout=60)
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    thread.join()


@pytest.fixture
def stranger(browser, site):
    """A page that nobody has signed in to. A console error fails the test, unless it is taken from `page.errors`."""
    with browser.new_context(base_url=site) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.errors = []
        page.on("console", lambda line: line.type == "error" and page.errors.append(f"{line.text} {line.location}"))
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        yield page
        assert not page.errors


@pytest.fixture
def page(stranger, site, client, settings):
    """The same page, signed in as the admin `page.user`."""
    stranger.user = User.objects.create_user("ada", role=Role.ADMIN)
    client.force_login(stranger.user, "django.contrib.auth.backends.ModelBackend")
    name = settings.SESSION_COOKIE_NAME
    stranger.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
    return stranger
