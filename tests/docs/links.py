"""Finds the dead links and the unlinked pages of a manual: README.md and the pages under docs/."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


def dead_links(root):
    """Returns `(page, link)` for each relative link or image whose file or anchor does not exist."""
    return [
        (page.relative_to(root).as_posix(), link)
        for page in pages(root)
        for link in Page(page).links
        if not resolves(root, page, link)
    ]


def unlinked_pages(root):
    """Returns the pages under docs/ that no other page links to."""
    linked = set()
    for page in pages(root):
        linked |= {target(root, page, link) for link in Page(page).links} - {page}
    return [page.relative_to(root).as_posix() for page in pages(root)[1:] if page not in linked]


def pages(root):
    return [root / "README.md", *sorted((root / "docs").rglob("*.md"))]


def resolves(root, page, link):
    file, anchor = target(root, page, link), unquote(urlsplit(link).fragment)
    if not (file.is_relative_to(root) and file.exists()):
        return False
    return not anchor or file.suffix != ".md" or anchor in Page(file).anchors


def target(root, page, link):
    """Returns the file that a link names. On GitHub, a leading slash stands for the repository's root."""
    path = unquote(urlsplit(link).path)
    start = root if path.startswith("/") else page.parent
    return (start / path.lstrip("/")).resolve() if path else page


class Page(HTMLParser):
    """The relative links and the anchors of a Markdown file.

    They are read from the rendered page, so that inline HTML counts and code examples do not.
    """

    def __init__(self, path):
        super().__init__()
        self.links = []
        self.anchors = set()
        self._text = ""
        self.feed(MarkdownIt().enable("table").render(path.read_text(encoding="utf-8")))

    def handle_starttag(self, tag, attrs):
        if tag in HEADINGS:
            self._text = ""
        for name, value in attrs:
            if name in ("href", "src") and not (urlsplit(value).scheme or urlsplit(value).netloc):
                self.links.append(value)

    def handle_data(self, data):
        self._text += data

    def handle_endtag(self, tag):
        if tag in HEADINGS:
            self._add_anchor(self._text)

    def _add_anchor(self, heading):
        """Adds the anchor that GitHub gives a heading, which is numbered if it is already taken."""
        anchor = slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in self.anchors:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        self.anchors.add(anchor)
