"""A matrix that is asked for as seqaijwindrow, without the option, behaves as a seqaij."""

import unittest

from client_runs import DEVICE, LOAD, run
from comparison import Comparison

STAGES = ["preallocated", "filled", "assembled", "reopened", "reassembled"]
STAGES += ["set up", "grown", "grown and assembled"]


class ByName(Comparison):
    @classmethod
    def setUpClass(cls) -> None:
        cls.aij = run("-by_name", "seqaij", "-malloc_dump")
        cls.windrow = run(
            "-by_name", "seqaijwindrow", "-malloc_dump", *LOAD, "-mat_windrow_device", DEVICE
        )

    def assert_right_in_windrow(self, name: str) -> None:
        self.assert_same_vectors(name)
        self.assertEqual(self.count(name, "WindrowAnalyse"), [1], name)

    def test_setting_the_type_again_keeps_entries_and_preallocation(self) -> None:
        for stage in STAGES:
            self.assert_right_in_windrow(f"aij when {stage}")
            self.assert_right_in_windrow(f"the same when {stage}")

    def test_so_it_does_after_a_reset(self) -> None:
        if "the same when reset" not in self.aij.numbers:
            self.skipTest("MatResetHash came with PETSc 3.23")
        self.assert_right_in_windrow("the same when reset")

    def test_another_format_empties_it(self) -> None:
        self.assert_right_in_windrow("by way of baij")

    def test_copies_multiply_in_windrow(self) -> None:
        self.assert_right_in_windrow("MatDuplicate")
        self.assert_right_in_windrow("MatConvert")

    def test_code_that_compares_names_takes_it(self) -> None:
        for name in ["seqaijperm", "seqaijsell", "seqaijcrl", "MatSeqAIJKron"]:
            self.assert_same_vectors(name)

    def test_petsc_finds_no_leak(self) -> None:
        self.assert_no_leak()


if __name__ == "__main__":
    unittest.main()
