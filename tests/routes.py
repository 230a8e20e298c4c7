from django.urls import URLResolver, get_resolver


def routes(resolver=None, prefix="", parameters=()):
    """Each URL's name, with the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*parameters, *entry.pattern.converters)
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else prefix, names)
        else:
            yield f"{prefix}{entry.name}", names
