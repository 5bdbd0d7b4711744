"""On any number of ranks, a program gets AIJ's results, and Windrow does no needless work."""

import re
import unittest

from client_runs import BLOCKS, DEVICE, IN_WINDROW, RANKS, run
from comparison import Comparison

PRODUCTS = 8  # That the client takes with each matrix.

SHAPES = ["stencil", "symmetric", "blocks", "tall", "wide", "one row", "no entries", "no columns"]
SPARSE_PRODUCTS = ["A P", "Pt A P", "Pt A P with MAIJ"]
DENSE_PRODUCTS = ["A times dense", "dense times P"]

NEW_VALUES = [
    "MatSetValues",
    "MatZeroEntries",
    "MatScale",
    "MatShift",
    "MatAXPY same",
    "MatAXPY subset",
    "MatCopy",
    "MatDiagonalScale",
    "MatDiagonalSet",
    "MatZeroRowsColumns",
    "three in a row",
    "MatRetrieveValues",
    "MatSeqAIJGetArray",
    "MatPtAP again",
    "MatSetValuesCOO insert",
    "MatSetValuesCOO add",
]
NEW_LAYOUT = [
    "MatSetValues new",
    "MatAXPY different",
    "MatZeroRows",
    "MatTranspose",
    "MatLoad",
    "MatSetPreallocationCOO",
    "MatDuplicate: the copy",
    "MatConvert to baij and back",
    "MatSetType",
    "MatCreateSubMatrix",
]
NO_CHANGE = ["nothing", "MatDuplicate: the original", "MatSetType again"]
ANOTHER_CLASS = ["MatConvert to dense", "MatConvert to baij"]
if RANKS == 1:
    NEW_LAYOUT += ["MatConvert to seqaijperm and back"]
    NO_CHANGE += ["MatSeqAIJSetType again", "MatConvert to seqaij"]
    ANOTHER_CLASS += ["MatConvert to seqaijperm", "MatSetType to seqaijperm"]

WAYS_TO_PERM = ["created as perm", "perm duplicated"]
if RANKS == 1:
    WAYS_TO_PERM += ["converted to perm", "MatSeqAIJSetType to perm"]

SOLVES = [f"{method} {pc}" for method in ["cg", "gmres"] for pc in ["jacobi", "ilu", "gamg"]]


class LikeAij(Comparison):
    options = ["-shapes", "-changes", "-types", "-solves", "-malloc_dump"]

    def assert_multiplied_in_windrow(self, name: str) -> None:
        self.assertEqual(self.count(name, "WindrowMult"), [PRODUCTS * BLOCKS] * RANKS, name)

    def test_products_of_every_shape(self) -> None:
        for name in SHAPES:
            self.assert_same_vectors(name)
            self.assert_multiplied_in_windrow(name)
            self.assertEqual(self.count(name, "WindrowAnalyse"), [BLOCKS] * RANKS, name)

    def test_sums_have_windrows_order(self) -> None:
        self.assertEqual(self.windrow.numbers["order of a sum"], [32])

    def test_an_infinity_meets_stored_zeros_but_no_padding_and_y_is_not_read(self) -> None:
        self.assertEqual(str(self.windrow.numbers["infinity"]), "[inf, 1.0, nan, 0.0]")

    def test_a_matrix_that_is_never_multiplied_is_never_analysed(self) -> None:
        self.assertEqual(self.count("never multiplied", "MatAssemblyEnd"), [1] * RANKS)
        self.assertEqual(self.count("never multiplied", "WindrowAnalyse"), [0] * RANKS)

    def test_products_of_matrices(self) -> None:
        for name in SPARSE_PRODUCTS + DENSE_PRODUCTS:
            self.assert_same_vectors(name)
        for name in SPARSE_PRODUCTS:
            self.assert_multiplied_in_windrow(name)

    def test_flops_are_counted_as_aij_counts_them(self) -> None:
        for name in ["stencil", "blocks", "tall"]:
            for event in ["MatMult", "MatMultAdd"]:
                self.assertGreater(min(self.aij.flops[name, event]), 0, event)
                self.assertEqual(self.windrow.flops[name, event], self.aij.flops[name, event])
            # Each transposed product counts as much as each of the two calls of MatMultAdd.
            plain, two_sums = (sum(self.aij.flops[name, e]) for e in ["MatMult", "MatMultAdd"])
            total = sum(self.windrow.flops[name, "WindrowMult"])
            # The log has six digits.
            self.assertAlmostEqual(total / (plain + (PRODUCTS - 1) * two_sums / 2), 1, places=4)

    def test_new_values_are_refreshed_once_without_analysis(self) -> None:
        for name in NEW_VALUES:
            self.assertNotEqual(self.aij.numbers[name], self.aij.numbers["nothing"], name)
            self.assert_same_vectors(name)
            self.assert_multiplied_in_windrow(name)
            self.assertEqual(self.count(name, "WindrowAnalyse"), [0] * RANKS, name)
            for updates in self.count(name, "WindrowUpdate"):
                self.assertIn(updates, range(1, BLOCKS + 1), name)

    def test_a_new_pattern_or_matrix_is_analysed(self) -> None:
        for name in NEW_LAYOUT:
            self.assert_same_vectors(name)
            self.assert_multiplied_in_windrow(name)
            self.assertIn(max(self.count(name, "WindrowAnalyse")), range(1, BLOCKS + 1), name)

    def test_an_unchanged_matrix_costs_nothing(self) -> None:
        for name in NO_CHANGE:
            self.assert_same_vectors(name)
            self.assert_multiplied_in_windrow(name)
            for event in ["WindrowCheck", "WindrowAnalyse", "WindrowUpdate"]:
                self.assertEqual(self.count(name, event), [0] * RANKS, name)

    def test_conversions(self) -> None:
        for name in ANOTHER_CLASS:
            self.assert_same_vectors(name)
            self.assertEqual(self.count(name, "WindrowMult"), [0] * RANKS, name)
        self.assert_same_vectors("MatConvert to aij")
        self.assert_multiplied_in_windrow("MatConvert to aij")
        self.assertEqual(self.count("MatConvert to aij", "WindrowAnalyse"), [0] * RANKS)
        self.assert_same_vectors("MatConvert to a copy")
        self.assertEqual(self.count("MatConvert to a copy", "WindrowUpdate"), [BLOCKS] * RANKS)

    def test_perm_adds_into_vectors_that_are_kept_elsewhere(self) -> None:
        for name in WAYS_TO_PERM:
            [error] = self.windrow.numbers[name]
            self.assertLess(error, 1e-12, name)

    def test_a_matrix_that_takes_anothers_place_is_not_stale(self) -> None:
        for scalings in range(4):
            self.assert_same_vectors(f"MatHeaderReplace {scalings}")

    def test_solves_take_as_many_iterations(self) -> None:
        for name in SOLVES:
            converged, theirs, *_ = self.aij.numbers[name]
            also_converged, ours, *_ = self.windrow.numbers[name]
            print(f"{name} on {RANKS}: {theirs:.0f} iterations in AIJ, {ours:.0f} in Windrow")
            self.assertTrue(converged and also_converged, name)
            self.assertLessEqual(abs(ours - theirs), max(1, 0.05 * theirs), name)
            self.assert_same_vectors(name, first=2, tolerance=1e-6)
            self.assertGreaterEqual(min(self.count(name, "WindrowMult")), ours * BLOCKS, name)

    def test_a_newton_loop_analyses_its_jacobian_once(self) -> None:
        converged, steps, *_ = self.windrow.numbers["newton"]
        self.assertTrue(converged)
        self.assertGreater(steps, 3)
        self.assertEqual(steps, self.aij.numbers["newton"][1])
        self.assert_same_vectors("newton", first=2, tolerance=1e-8)
        # The residual has a matrix of its own.
        self.assertEqual(self.count("newton", "WindrowAnalyse"), [2 * BLOCKS] * RANKS)
        # Only the diagonal changes, so an off-diagonal block needs no update.
        self.assertEqual(self.count("newton", "WindrowUpdate"), [steps - 1] * RANKS)

    def test_petsc_finds_no_leak(self) -> None:
        self.assert_no_leak()


class Statistics(unittest.TestCase):
    def entries_shown(self, view_format: str) -> list[int]:
        output = run("-assemble", "-mat_view", f"::{view_format}", *IN_WINDROW).output
        entries = [int(count) for count in re.findall(r"entries: (\d+), longest row", output)]
        self.assertEqual(output.count(f"Windrow on {DEVICE}"), len(entries))
        self.assertEqual(output.count("kernels: "), len(entries))
        return entries

    def test_the_summary_has_the_first_rank(self) -> None:
        self.assertEqual(len(self.entries_shown("ascii_info")), BLOCKS)

    def test_the_detail_has_every_entry(self) -> None:
        side = 14
        self.assertEqual(sum(self.entries_shown("ascii_info_detail")), 7 * side**3 - 6 * side**2)


if __name__ == "__main__":
    unittest.main()
