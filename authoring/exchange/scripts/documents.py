"""The text of a script's file, with Word's headings, lists and tables written as Markdown."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from authoring.base.errors import Refusal
from authoring.exchange.files import MEGABYTE, File, open_zip
from authoring.exchange.scripts.inline import escaped

SUFFIXES = {".md", ".markdown", ".txt", ".text", "", ".docx", ".pdf"}
OTHER_DOCUMENTS = {".doc", ".rtf", ".odt", ".pages"}
FILE_LIMIT = 20 * MEGABYTE
WORD_XML_LIMIT = 5 * MEGABYTE
PAGE_LIMIT = 60
CHARACTER_LIMIT = 200_000

_WORD_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='List Bullet'] => ul > li:fresh\nu => strong"
_PAGE_NUMBER = re.compile(r"(?:page )?\d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)


def script_text(file: File, notices: list[str]) -> str:
    if file.suffix in OTHER_DOCUMENTS:
        raise Refusal(f"Bedside cannot read {file.suffix} files. Save the script as .docx or PDF, or paste its text.")
    if len(file.data) > FILE_LIMIT:
        raise Refusal(f"It is over {FILE_LIMIT // MEGABYTE} MB, the limit for a script. Paste its text instead.")
    if file.suffix == ".docx":
        return _word_text(file, notices)
    return _pdf_text(file, notices) if file.suffix == ".pdf" else file.text


def _word_text(file: File, notices: list[str]) -> str:
    import mammoth

    parts = open_zip(file).infolist()
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > WORD_XML_LIMIT:
        raise Refusal("It is too long for one station. Put each station in a document of its own.")
    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(file.data), style_map=_WORD_STYLES, convert_image=mammoth.images.img_element(lambda _: {})
        )
    except Exception:  # mammoth lets its XML parser's errors, and its own look-ups', through.
        raise Refusal("It cannot be read as a Word document. Save it again as .docx, or paste its text.") from None
    page = BeautifulSoup(converted.value, "html.parser")
    if page.find("img"):
        notices.append("Its pictures were left out.")
    return "\n".join(_markdown(page, 0))


def _markdown(parent: Tag, depth: int) -> Iterator[str]:
    for tag in parent.find_all(True, recursive=False):
        if tag.name in ("ul", "ol"):
            for item in tag.find_all("li", recursive=False):
                yield f"{'  ' * depth}- {_inline(item).replace(chr(10), ' ')}"
                yield from _markdown(item, depth + 1)
        elif tag.name == "table":
            for row in tag.find_all("tr"):
                yield from _row(row) if row.find_parent("table") is tag else ()
            yield ""
        elif re.fullmatch(r"h\d", tag.name):
            yield f"{'#' * int(tag.name[1])} {escaped(' '.join(tag.get_text().split()))}"
        elif tag.name == "p" and parent.name != "li":
            yield from (_inline(tag), "")


def _row(row: Tag) -> Iterator[str]:
    """A cell with several paragraphs is a section, which the cell before it heads."""
    cells = [
        [line for text in _markdown(cell, 0) for line in text.split("\n") if line.strip()]
        for cell in row.find_all(["td", "th"], recursive=False)
    ]
    if all(len(cell) <= 1 for cell in cells) and len(cells) > 1:
        yield f"| {' | '.join(''.join(cell).replace('|', '&#124;') for cell in cells)} |"
        return
    if len(cells) > 1 and len(cells[0]) == 1:
        cells[0] = [f"**{cells[0][0].strip('*#: ')}**"]
    yield from (part for cell in cells for line in cell for part in (line, ""))
    yield "---"


def _inline(tag: Tag) -> str:
    parts = []
    for child in tag.children:
        if not isinstance(child, Tag):
            parts.append(escaped(str(child)))
        elif child.name == "br":
            parts.append("\n")
        elif child.name not in ("ul", "ol"):
            mark = {"strong": "**", "em": "*"}.get(child.name, "") if not child.find_parent(child.name) else ""
            parts.append(re.sub(r"\S(?:.*\S)?", rf"{mark}\g<0>{mark}", _inline(child)))
    return "".join(parts)


def _pdf_text(file: File, notices: list[str]) -> str:
    from pypdf import PdfReader

    # It logs every small flaw that it mends.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = PdfReader(io.BytesIO(file.data)).pages
        if len(pages) > PAGE_LIMIT:
            raise Refusal(f"It has {len(pages):,} pages; the limit for a script is {PAGE_LIMIT}. Import one station.")
        texts = [page.extract_text(extraction_mode="layout") if "/Contents" in page else "" for page in pages]
    except Refusal:
        raise
    except Exception:  # On a damaged file, pypdf raises built-in errors as well as its own.
        raise Refusal("It cannot be read: it is damaged, or locked with a password. Paste its text instead.") from None
    if not "".join(texts).strip():
        raise Refusal("It holds no text, and may be a scan. Upload the document that it was made from, or type it in.")
    notices += [f"Page {n} holds no text, and was left out." for n, text in enumerate(texts, 1) if not text.strip()]
    return "\n".join(_without_margins([text.strip("\n").splitlines() for text in texts if text.strip()], notices))


def _without_margins(pages: list[list[str]], notices: list[str]) -> Iterator[str]:
    """Page numbers go, and so does a first or last line that is the same on each page."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", " ".join(line.split()))

    edges = Counter(each for page in pages for each in {shape(page[0]), shape(page[-1])})
    running = {each for each, count in edges.items() if count == len(pages) > 1}
    left_out = {}
    for page in pages:
        for place, line in enumerate(page):
            is_edge = place in (0, len(page) - 1)
            if is_edge and _PAGE_NUMBER.fullmatch(" ".join(line.split())):
                continue
            if is_edge and shape(line) in running:
                left_out[shape(line)] = " ".join(line.split())
            else:
                yield line
    notices += [f"“{line}” stands on every page, and was left out." for line in left_out.values()]
