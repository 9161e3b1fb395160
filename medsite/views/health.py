"""For load balancers and monitors. It needs no sign-in, so it says only which parts work."""

import logging
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from medsite.actions.health import SERVICES, run_checks

log = logging.getLogger(__name__)


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    findings = list(run_checks(SERVICES))
    faults = [finding for finding in findings if not finding.ok]
    for fault in faults:
        log.warning("Health check of the %s: %s", fault.part, fault.text)
    status = HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK
    return JsonResponse({finding.part: finding.ok for finding in findings}, status=status)
