"""Schemathesis calls every operation with generated input, and checks each answer against the OpenAPI description."""

import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from medsite.actions import events
from medsite.actions.training import renew_detector
from medsite.wsgi import application

QUICK = settings(
    max_examples=10,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def test_no_input_breaks_the_api_or_its_schema(api, cakes, tmp_path, keep_connections):
    event = events.add_event("birthday party")
    events.label(event, cakes[0], "positive")
    renew_detector(event.pk, lambda *_: None)
    real = {"event_id": event.pk, "video_id": cakes[0].pk, "number": 1}
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application, headers=api.authorization)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 40

    for operation in operations:

        @QUICK
        @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode), st.booleans())
        def call(case, on_real_rows):
            if on_real_rows:
                case.path_parameters.update({name: real[name] for name in real.keys() & case.path_parameters.keys()})
            if isinstance(case.body, dict) and isinstance(path := case.body.get("path"), str):
                # A generated path such as "/" would have the whole machine indexed.
                case.body["path"] = f"{tmp_path}/{path.replace('..', '')}"
            with transaction.atomic():
                checks = [not_a_server_error, response_schema_conformance]
                case.call_and_validate(headers=api.authorization, checks=checks)
                transaction.set_rollback(True)

        call()
