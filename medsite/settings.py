"""Django's settings. Users change them through environment variables that start with RECOUNT_."""

from pathlib import Path

import environ
import platformdirs

from medsite.datafolder import prepare, secret_key

env: environ.Env = environ.Env()
env.prefix = "RECOUNT_"

DATA = prepare(Path(env.str("DATA", default="") or platformdirs.user_data_dir("recount")))
CACHE = DATA / "cache"
MEDIA_CACHE_BYTES = env.float("CACHE_GB", default=10) * 1e9
MEDIA_ROOT = Path(env.str("FILES", default="") or DATA / "files")
SECRET_KEY: str = env.str("SECRET_KEY", default="") or secret_key(DATA)

ELASTICSEARCH_URL = env.str("ELASTICSEARCH_URL", default="")
ELASTICSEARCH_API_KEY = env.str("ELASTICSEARCH_API_KEY", default="")
ELASTICSEARCH_CA = env.str("ELASTICSEARCH_CA", default="")
REDIS_URL = env.str("REDIS_URL", default="")

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA / "library.sqlite3",
    # A writer takes its lock at the start, so that it waits for another instead of failing half-way.
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASE = env.db_url_config(url) if (url := env.str("DATABASE_URL", default="")) else SQLITE
DATABASES = {"default": {**DATABASE, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "medsite",
    "django.contrib.admin.apps.SimpleAdminConfig",  # only the site loads admin.py, so commands start sooner
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]
AUTH_USER_MODEL = "medsite.User"
TIME_ZONE = env.str("TIME_ZONE", default="UTC")
USE_I18N = False
LOG_LEVEL = env.str("LOG_LEVEL", default="INFO").upper()

from medsite.web_settings import *  # noqa: E402, F403
