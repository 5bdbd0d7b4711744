"""The base of tests that run the same scenarios in AIJ and in Windrow."""

import re
import unittest
from typing import ClassVar

from client_runs import IN_WINDROW, Run, run


class Comparison(unittest.TestCase):
    options: ClassVar[list[str]]
    aij: ClassVar[Run]
    windrow: ClassVar[Run]

    @classmethod
    def setUpClass(cls) -> None:
        cls.aij = run(*cls.options)
        cls.windrow = run(*cls.options, *IN_WINDROW)

    def assert_same_vectors(self, name: str, first: int = 0, tolerance: float = 1e-11) -> None:
        """From `first` on, the numbers are triples: a norm, and a complex dot product."""
        expected, actual = self.aij.numbers[name][first:], self.windrow.numbers[name][first:]
        self.assertTrue(expected)
        for index, (theirs, ours) in enumerate(zip(expected, actual, strict=True)):
            scale = max(expected[index - index % 3], abs(theirs))
            self.assertLessEqual(abs(ours - theirs), tolerance * scale, f"{name}, number {index}")

    def assert_no_leak(self) -> None:
        """The options must have -malloc_dump."""
        leak = re.compile(r"^\[ *\d+\] *\d+ bytes .*", re.MULTILINE)
        self.assertEqual(len(leak.findall(self.windrow.output)), len(leak.findall(self.aij.output)))

    def count(self, stage: str, event: str) -> list[float]:
        """How often each rank logged the event, with the plug-in."""
        return self.windrow.counts[stage, event]
