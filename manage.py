#!/usr/bin/env python3
"""Django's entry point. The installed `recount` command is the same thing."""

from medsite.cli import main

if __name__ == "__main__":
    main()
