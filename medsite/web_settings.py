"""The settings that concern HTTP: middleware, templates, sign-in and security headers."""

import hashlib
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from indexer.errors import RecountError
from medsite.settings import SECRET_KEY, env

PUBLIC_URL = env.str("URL", default="").rstrip("/")
_address = urlsplit(PUBLIC_URL)
if PUBLIC_URL and not (_address.scheme in ("http", "https") and _address.hostname and not _address.path):
    raise RecountError(f"RECOUNT_URL is {PUBLIC_URL}. Give an address with no path, such as https://video.example.org")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_address.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

BEHIND_TLS = _address.scheme == "https"
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = int(timedelta(days=180).total_seconds()) if BEHIND_TLS else 0

# Browsers send a host's cookies to all its ports, so each library names its own.
_library = hashlib.sha256(f"cookie name {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"recount-{_library}-session"
CSRF_COOKIE_NAME = f"recount-{_library}-csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "medsite.views.errors.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # The browser's own video controls draw their icons from data: addresses.
        "img-src": [SELF, "data:"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

ROOT_URLCONF = "medsite.urls"
WSGI_APPLICATION = "medsite.wsgi.application"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "medsite.middleware.SignInRequired",
    "medsite.middleware.ExplainErrors",
    "axes.middleware.AxesMiddleware",
]

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "search"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By the pair, so that nobody can lock out a colleague, or a whole office behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_IPWARE_META_PRECEDENCE_ORDER = ["REMOTE_ADDR"]

# Straight from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# As an installed app, Django Ninja would load pydantic for every command. Only its OpenAPI page's files are needed.
_ninja = Path(str(distribution("django-ninja").locate_file("ninja")))
STATICFILES_DIRS = [_ninja / "static"]

MAX_UPLOAD_BYTES = 100 * 2**30  # several hours of ProRes
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ninja / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "medsite.templatetags.pages",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
