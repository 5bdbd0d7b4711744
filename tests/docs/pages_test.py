"""Every block of code is tested somewhere, and every link and C name leads to something."""

import re
import unittest
from pathlib import Path

import manual
from manual import ROOT, read

COMPILED = {"cpp": ("*.cpp", "*.cu"), "c": ("*.c",), "fortran": ("*.f90",)}
RUN_BY_OTHER_TESTS = {"python", "console"}
NOT_RUN = {"sh", "cmake", "text", "json"}


def squeezed(text: str) -> str:
    """Whole lines, without their indentation."""
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines())


def is_built(source: Path) -> bool:
    """Each program that examples/ builds is run by a test."""
    return re.search(rf"\b{source.stem}\b", read(source.parent / "CMakeLists.txt")) is not None


def is_excerpt(block: manual.Block) -> bool:
    """Whether its paragraphs all stand in one example."""
    paragraphs = [squeezed(paragraph) for paragraph in block.text.split("\n\n")]
    sources = [
        file for kind in COMPILED[block.language] for file in ROOT.glob(f"examples/**/{kind}")
    ]
    return any(
        all(paragraph in squeezed(read(source)) for paragraph in paragraphs) and is_built(source)
        for source in sources
    )


class Pages(unittest.TestCase):
    def test_every_block_names_a_known_language(self) -> None:
        known = {*COMPILED, *RUN_BY_OTHER_TESTS, *NOT_RUN}
        unknown = [str(block) for block in manual.blocks() if block.language not in known]
        self.assertEqual(unknown, [], f"mark each as one of {sorted(known)}")

    def test_every_compiled_block_is_included_or_is_an_excerpt(self) -> None:
        harness = read(Path(__file__).with_name("cpp_test.cpp"))
        included = re.findall(r'^#include "(.+)\.inc"', harness, re.MULTILINE)
        blocks = [block for block in manual.blocks() if block.language in COMPILED]
        self.assertTrue(blocks)
        untested = [
            f"{block} ({block.name})"
            for block in blocks
            if not (block.language == "cpp" and block.name in included) and not is_excerpt(block)
        ]
        self.assertEqual(untested, [], "include each in cpp_test.cpp, or quote a file of examples/")

    def test_links_lead_somewhere(self) -> None:
        links = [
            (page, target)
            for page in manual.PAGES
            for target in re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]*`", "", manual.prose(page)))
            if not re.match(r"\w+:", target)
        ]
        self.assertTrue(links)
        broken = []
        for page, target in links:
            path, _, anchor = target.partition("#")
            file = page.parent / path if path else page
            if not file.exists() or (anchor and anchor not in manual.anchors(file)):
                broken.append(f"{page.name}: {target}")
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self) -> None:
        listed = set(
            re.findall(r"^\| \[.+?\]\(docs/(.+?\.md)\)", read(ROOT / "README.md"), re.MULTILINE)
        )
        self.assertEqual(listed, {page.name for page in ROOT.glob("docs/*.md")})

    def test_the_names_of_the_c_interface_exist(self) -> None:
        sources = "include/windrow/windrow.h", "adapters/fortran/windrow.f90"
        declared = set(re.findall(r"windrow_\w+", "".join(read(ROOT / name) for name in sources)))
        for page in "operations.md", "c.md":
            named = set(re.findall(r"`(windrow_\w+)", read(ROOT / "docs" / page)))
            self.assertTrue(named)
            self.assertEqual(named - declared, set(), page)


if __name__ == "__main__":
    unittest.main()
