"""Reads the pages at the top of the repository and under docs/."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
SKIPPED = 77

_FENCED = r"^ *(?P<fence>```+|~~~+) *(?P<language>.*)\n(?P<text>(?s:.*?))^ *(?P=fence)$"
_HEADING = r"^#+ (?P<title>.+)$"
_PARTS = re.compile(f"{_FENCED}|{_HEADING}", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """Its name is that of its page and section, as in "matrices/blocks", and then "blocks-2"."""

    page: Path
    line: int
    name: str
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _anchor_of(title: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def anchors(page: Path) -> set[str]:
    return {_anchor_of(part["title"]) for part in _PARTS.finditer(read(page)) if part["title"]}


def prose(page: Path) -> str:
    return re.sub(_FENCED, "", read(page), flags=re.MULTILINE)


def blocks() -> Iterator[Block]:
    for page in PAGES:
        text, section = read(page), ""
        seen: Counter[tuple[str, str]] = Counter()
        for part in _PARTS.finditer(text):
            if part["title"]:
                section = _anchor_of(part["title"])
                continue
            seen[key := (section, part["language"])] += 1
            name = f"{page.stem}/{section}" + (f"-{seen[key]}" if seen[key] > 1 else "")
            line = text.count("\n", 0, part.start("text")) + 1
            yield Block(page, line, name, part["language"], part["text"])


def blocks_in(language: str) -> list[Block]:
    return [block for block in blocks() if block.language == language]
