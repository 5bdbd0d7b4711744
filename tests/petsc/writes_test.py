"""A write that leaves a matrix's state as it was still reaches the next product."""

import unittest

from client_runs import BLOCKS, RANKS
from comparison import Comparison

LOANS = ["MatSeqAIJGetArray", "MatSeqAIJGetArrayWrite"]
WRITABLE = ["own values", "MatSeqAIJGetCSRAndMemType", *LOANS]
RETURNED = [f"{loan} returned" for loan in LOANS]
PRODUCTS = 8  # That the client takes with each matrix.


class Writes(Comparison):
    options = ["-writes", "-malloc_dump"]

    def test_products_see_the_write(self) -> None:
        for name in [*WRITABLE, *RETURNED, "own columns", "stale pointer", "MatCreateSubMatrices"]:
            with self.subTest(name):
                before, after = f"{name}: before", f"{name}: products"
                self.assertNotEqual(self.aij.numbers[before], self.aij.numbers[after])
                self.assert_same_vectors(after)

    def test_a_solve_sees_the_write_by_one_check_and_runs_in_windrow(self) -> None:
        for name in [*WRITABLE, "stale pointer"]:
            with self.subTest(name):
                solve = f"{name}: solve"
                self.assert_same_vectors(solve, tolerance=1e-9)
                self.assertEqual(self.count(solve, "WindrowCheck"), [BLOCKS] * RANKS)
                self.assertEqual(self.count(solve, "WindrowUpdate"), [1] * RANKS)
                self.assertGreaterEqual(min(self.count(solve, "WindrowMult")), 10 * BLOCKS)

    def test_a_matrix_that_is_not_the_operator_may_change_during_a_solve(self) -> None:
        self.assert_same_vectors("rewritten during a solve", tolerance=1e-9)

    def test_windrow_multiplies_again_once_an_array_is_returned(self) -> None:
        for name in RETURNED:
            products = self.count(f"{name}: products", "WindrowMult")
            self.assertEqual(products, [PRODUCTS * BLOCKS] * RANKS, name)

    def test_petsc_finds_no_leak(self) -> None:
        self.assert_no_leak()


if __name__ == "__main__":
    unittest.main()
