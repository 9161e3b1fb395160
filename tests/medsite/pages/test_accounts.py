"""Sign-in, links, tokens, people, and the settings behind TLS."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from medsite.actions.accounts import LINK_LIFETIME, sign_in_link
from medsite.models import Role, SignInLink, Token, User
from tests.command_line import CommandLine

PASSWORD = "three masts and a rudder"


def is_signed_in(client):
    return client.get("/account/").status_code == 200


@pytest.fixture
def ada(library):
    return User.objects.create_user("ada", password=PASSWORD)


def try_password(password, name="ada", address="127.0.0.1", **headers):
    client = Client(REMOTE_ADDR=address, headers=headers)
    return client.post("/sign-in/", {"username": name, "password": password}).status_code


def test_five_wrong_passwords_lock_that_name_at_that_address(ada):
    User.objects.create_user("grace", password=PASSWORD)
    assert [try_password("wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert try_password(PASSWORD) == 429
    assert try_password(PASSWORD, x_forwarded_for="192.0.2.9") == 429
    assert try_password(PASSWORD, name="grace") == 302
    assert try_password(PASSWORD, address="192.0.2.9") == 302


def test_a_link_lets_a_locked_out_person_in(ada, client):
    for _ in range(5):
        try_password("wrong")
    client.get(sign_in_link("", ada))
    assert is_signed_in(client)


def test_sign_in_never_leads_on_to_another_site(ada, client):
    given = {"username": "ada", "password": PASSWORD, "next": "https://example.org/"}
    assert client.post("/sign-in/", given)["Location"] == "/"


def test_a_link_works_once_and_only_its_hash_is_kept(ada):
    link, first, second = sign_in_link("", ada), Client(), Client()
    assert link.split("/")[2] not in str(SignInLink.objects.values().get())
    assert first.get(link).status_code == 302
    assert second.get(link).status_code == 403
    assert (is_signed_in(first), is_signed_in(second)) == (True, False)


def test_a_link_is_voided_by_a_newer_one_and_by_age(ada, client):
    older, newer = sign_in_link("", ada), sign_in_link("", ada)
    assert client.get(older).status_code == 403
    SignInLink.objects.update(created=timezone.now() - LINK_LIFETIME - timedelta(seconds=1))
    assert client.get(newer).status_code == 403


def test_on_a_shared_site_a_preview_does_not_spend_the_link(ada, client, settings):
    settings.PUBLIC_URL = "http://testserver"
    link = sign_in_link("", ada)
    assert client.get(link).status_code == 200
    assert not is_signed_in(client)
    client.post(link)
    assert is_signed_in(client)


def test_only_a_link_stands_in_for_the_old_password(ada, client):
    client.post("/sign-in/", {"username": "ada", "password": PASSWORD})
    client.post("/welcome/", {"username": "ada", "password1": "another long one", "password2": "another long one"})
    assert User.objects.get().check_password(PASSWORD)


def test_a_token_is_shown_once_kept_as_a_hash_and_can_be_revoked(admin, client):
    secret = re.search(r"recount_[\w-]+", client.post("/account/tokens/", {"name": "Nightly"}).text)[0]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in str(Token.objects.values().get()) + client.get("/account/").text
    assert script.get("/api/events").status_code == 200
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/events").status_code == 401


@pytest.mark.parametrize("change", ["role", "remove"])
def test_the_last_admin_stays(admin, client, change):
    response = client.post(f"/people/{admin.pk}/{change}/", {"role": Role.VIEWER.value})
    assert "is the only admin" in response.text
    assert User.objects.get().is_admin


def test_a_form_from_another_site_is_refused(admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    assert client.post("/people/", {"username": "intruder", "role": Role.ADMIN.value}).status_code == 403


def test_a_part_of_a_page_asked_for_after_signing_out_reloads_the_whole(library, client):
    response = client.get("/results/", headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Refresh"]) == (401, "true")


def test_pages_allow_no_inline_or_outside_code(library, client):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert not re.search(r"unsafe|script-src|https?:|\*", policy)


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    with CommandLine(tmp_path, URL="https://video.example.org") as recount:
        assert "no issues" in recount("check", "--deploy", "--fail-level", "WARNING").output
