"""Django's admin: retraining many events at once, and looking into jobs. Changes go through the site's actions."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from medsite.actions.accounts import require
from medsite.actions.training import request_training
from medsite.models import Event, Job, Role


class Site(admin.AdminSite):
    site_header = site_title = "Recount"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Recount's sign-in page is the only one, and whoever is sent here has been through it."""
        require(request.user, Role.ADMIN)
        return redirect("admin:index")


site = Site()


class ReadOnly(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Event, site=site)
class EventAdmin(ReadOnly):
    list_display = ["name", "detector__number", "detector__created"]
    list_select_related = ["detector"]
    search_fields = ["name"]
    actions = ["retrain"]

    def view_on_site(self, event: Event) -> str:
        return reverse("event", args=[event.pk])

    @admin.action(description="Retrain the selected events")
    def retrain(self, request: HttpRequest, events: QuerySet[Event]) -> None:
        for event in events:
            request_training(event)
        self.message_user(request, f"Training {len(events)} event{pluralize(len(events))} in the background.")


@admin.register(Job, site=site)
class JobAdmin(ReadOnly):
    list_display = ["kind", "target", "state", "attempts", "message", "holder", "started", "finished"]
    list_filter = ["kind", "state"]
