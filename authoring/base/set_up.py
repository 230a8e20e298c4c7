"""Importing this sets Django up, in the process from which `apart` starts the others."""

import django

django.setup()
