import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.test import Client

from medsite.actions.accounts import make_token
from medsite.models import Role, User
from tests.analyses import Footage
from tests.medsite.stock import stock

CAKE = "a birthday cake with candles"


class Api(Client):
    """Calls the API with a token, as a script would: no session and no form token."""

    def __init__(self, role):
        self.user = User.objects.create_user(role.label, role=role)
        self.authorization = {"Authorization": f"Bearer {make_token(self.user, 'tests')}"}
        super().__init__(enforce_csrf_checks=True, headers=self.authorization)

    def __call__(self, method, address, body=None, status=None):
        response = getattr(self, method)(f"/api{address}", body, content_type="application/json")
        assert response.status_code in ([status] if status else range(200, 300)), response.content
        return response.json() if response.content else None


@pytest.fixture
def api(library):
    return Api(Role.ADMIN)


@pytest.fixture
def cakes(library):
    footage = Footage()
    for analysis in footage.library(12):
        stock(analysis)
    return [stock(footage.showing(CAKE, speech="happy birthday to you")) for _ in range(4)]


@pytest.fixture
def keep_connections():
    """A request through WSGI ends by closing the connection, and with it the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
