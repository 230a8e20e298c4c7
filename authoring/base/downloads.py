from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(content: bytes, filename: str) -> HttpResponse:
    disposition = content_disposition_header(True, filename) or "attachment"
    return HttpResponse(content, content_type="application/octet-stream", headers={"Content-Disposition": disposition})
