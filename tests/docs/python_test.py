"""Runs the Python blocks of each page, one after the other. They assert their own results."""

import importlib.util
import re
import sys
import unittest

import manual


class Python(unittest.TestCase):
    def test_the_blocks_run(self) -> None:
        names: dict[object, dict[str, object]] = {}
        for block in manual.blocks_in("python"):
            program = compile("\n" * (block.line - 1) + block.text, block.page, "exec")
            exec(program, names.setdefault(block.page, {}))
        self.assertTrue(names)

    def test_every_function_is_among_the_operations(self) -> None:
        package = importlib.import_module("windrow")
        functions = {name for name in package.__all__ if name[0].islower()}
        rows = re.findall(
            r"^\|.*\|(.+)\|$", manual.read(manual.ROOT / "docs/operations.md"), re.MULTILINE
        )
        self.assertEqual(functions - set(re.findall(r"`(\w+)", "".join(rows))), set())


if __name__ == "__main__":
    for module in "numpy", "scipy":
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: the manual's Python examples need {module}")
            sys.exit(manual.SKIPPED)
    unittest.main()
