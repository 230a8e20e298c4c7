#!/usr/bin/env python
"""Django's own commands, on the same data folder that `bedside` uses."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "authoring.site.settings")
    execute_from_command_line()
