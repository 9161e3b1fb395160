"""Importing this sets up Django on the library in RECOUNT_DATA, so that `medsite` can be imported after it."""

import os
import sys
from importlib import import_module

import django

if not os.environ.get("RECOUNT_DATA"):
    sys.exit("Set RECOUNT_DATA to the library to measure, so that your own is left alone.")
os.environ["DJANGO_SETTINGS_MODULE"] = "medsite.settings"
django.setup()
import_module("medsite.startup").open_library()
