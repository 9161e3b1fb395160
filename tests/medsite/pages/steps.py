"""What a person does on several pages."""

from playwright.sync_api import expect


def search(page, text):
    box = page.get_by_role("combobox", name="Search")
    box.fill(text)
    box.press("Enter")
    expect(page).to_have_title(f"{text} · Recount")


def hit(page, name):
    return page.locator(".hit", has=page.get_by_role("heading", name=name))


def names(page):
    return page.locator(".hit h3").all_inner_texts()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def position(page):
    return page.evaluate("document.getElementById('player').currentTime")


def until(page, condition):
    """Waits for a condition on `player`. A function, because the pages' policy forbids evaluating a string."""
    page.wait_for_function(f"() => {condition}")


def download(page, label):
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    page.keyboard.press("Escape")
    return started.value.path().read_text("utf-8-sig")


def expect_refusal(page, status):
    """The console holds that status, and no other error."""
    assert {str(status) in error for error in page.errors} == {True}
    page.errors.clear()
