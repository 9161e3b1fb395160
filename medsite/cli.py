"""The `recount` command. It answers `--help` without loading Django, and shows a user's mistake as one line."""

import ast
import gc
import os
import signal
import sys
from pathlib import Path

from indexer.errors import RecountError
from medsite import heap

COMMANDS = Path(__file__).parent / "management" / "commands"
FIRST = ("serve", "index", "search", "show", "add_event", "import_labels", "train")


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        print(overview())
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "medsite.settings"
    # Recount spreads work over its own threads, and BLAS's idle ones would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    heap.share()
    gc.set_threshold(10_000)  # at the default, reading transcripts sets off one full collection after another
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    try:
        import medsite.settings  # noqa: F401 (Django would hide an error in the settings behind "unknown command")

        execute_from_command_line(["recount", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)  # a normal exit would try to flush the pipe again
    except DatabaseError as error:
        sys.exit(database_fault(error))
    except (RecountError, OSError) as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # or leaving would walk every loaded library's objects first


def database_fault(error: Exception) -> str:
    cause = str(error).partition("\n")[0].rstrip(".")
    return f"Cannot use the database: {cause}. Check RECOUNT_DATABASE_URL, its server and the disk."


def overview() -> str:
    others = sorted(file.stem for file in COMMANDS.glob("[a-z]*.py") if file.stem not in FIRST)
    lines = [f"  {name:15}{summary(name)}" for name in (*FIRST, *others)]
    return "\n".join(
        [
            "usage: recount COMMAND [options]\n",
            "Finds events in a video collection and shows the seconds that prove each hit.\n",
            *lines,
            "\n`recount COMMAND --help` explains one. Django's commands work too: `recount help --commands`.",
        ]
    )


def summary(command: str) -> str:
    """The first line of the command's docstring, read without importing it."""
    module = ast.parse((COMMANDS / f"{command}.py").read_text(encoding="utf-8"))
    return (ast.get_docstring(module) or "").partition("\n")[0]
