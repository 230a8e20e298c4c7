from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse


def framed(response: HttpResponse, origins: Sequence[str]) -> HttpResponse:
    """Let these sites, and no others, show the page in a frame and receive its forms."""
    if origins:
        marked: Any = response
        marked.xframe_options_exempt = True
        marked._csp_replace = {"frame-ancestors": list(origins), "form-action": ["'self'", *origins]}
    return response
