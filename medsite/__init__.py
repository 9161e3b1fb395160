"""The Django project: pages, API, commands, jobs and accounts."""
