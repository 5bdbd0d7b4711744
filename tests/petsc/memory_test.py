"""Windrow's own memory, which -malloc_dump does not see."""

import os
import unittest

from comparison import Comparison

# The C library counts the freed blocks in this cache as still in use.
os.environ["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"


class Leaks(Comparison):
    options = ["-lives"]

    def test_matrices_leave_nothing_behind(self) -> None:
        name = "bytes lost in a life"
        self.assertGreaterEqual(min(self.count(name, "WindrowAnalyse")), 50)
        # A layout of these matrices has tens of thousands of bytes, and an empty mirror 100.
        self.assertLess(self.windrow.numbers[name][0], max(self.aij.numbers[name][0], 0) + 100)


class Exhaustion(Comparison):
    options = ["-exhaustion"]

    def test_a_product_without_memory_is_an_error_that_passes(self) -> None:
        self.assertEqual(self.windrow.texts["without memory"], "PETSC_ERR_MEM")
        self.assert_same_vectors("with memory again")


if __name__ == "__main__":
    unittest.main()
