from axe_playwright_python.sync_playwright import Axe


def faults_of(page):
    """What axe finds serious, in either theme, and whether the page overflows a phone."""
    faults, size = [], page.viewport_size
    for scheme, width in (("light", 1280), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = Axe().run(page).response["violations"]
        faults += [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ]
    if page.evaluate("document.documentElement.scrollWidth") > 375:
        faults.append("too wide for a phone")
    page.set_viewport_size(size)
    return [(page.url, fault) for fault in faults]
