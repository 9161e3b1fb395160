"""Measurements of speed and accuracy. docs/benchmarks.md says what each shows."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the recount command does
