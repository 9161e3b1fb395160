"""Every address of the site. Files are named by id, never by path."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.generic import TemplateView

from medsite.views import accounts, people

handler400 = "medsite.views.errors.bad_request"
handler403 = "medsite.views.errors.forbidden"
handler404 = "medsite.views.errors.not_found"

urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="search"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-in/<slug:secret>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.make_token, name="make-token"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("people/", people.people, name="people"),
    path("people/<int:user_id>/link/", people.new_link, name="new-link"),
    path("people/<int:user_id>/role/", people.set_role, name="set-role"),
    path("people/<int:user_id>/remove/", people.remove, name="remove-person"),
]
