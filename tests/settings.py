"""The product's settings, on a library that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("RECOUNT_") and name != "RECOUNT_MODELS"]:
    del os.environ[name]
os.environ["RECOUNT_DATA"] = tempfile.mkdtemp(prefix="recount-test-")
atexit.register(shutil.rmtree, os.environ["RECOUNT_DATA"], ignore_errors=True)

from medsite.settings import *  # noqa: E402, F403

# A file, because threads cannot wait for each other's locks on a database in memory.
DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
