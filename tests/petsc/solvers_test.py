"""-pc_type windrow and -ksp_type windrow."""

import os
import re
import unittest
from contextlib import AbstractContextManager
from pathlib import Path
from unittest import mock

import client_runs
from client_runs import BY_DEFAULT, DEVICE, LOAD, PETSC_HAS_GPU, attempt, run

ON_DEVICE = [*LOAD, "-mat_windrow_device", DEVICE]
BOTH = [*ON_DEVICE, "-ksp_type", "windrow", "-pc_type", "windrow"]
GPU_MATRIX = ["-mat_type", "aijhipsparse" if DEVICE == "hip" else "aijcusparse"]
HAS_GPU_MATRICES = PETSC_HAS_GPU and DEVICE != "cpu"
CONVERGED_RTOL, DIVERGED_ITS, DIVERGED_PC_FAILED = 2, -3, -11


def on_ranks(ranks: int) -> AbstractContextManager[object]:
    return mock.patch.object(client_runs, "RANKS", ranks)


class OneRank(unittest.TestCase):
    def check_in_turn(self, *options: str, most_iterations: int) -> dict[str, list[float]]:
        result = run("-in_turn", "-malloc_dump", *options)
        self.assertNotIn("bytes", result.output)
        found = result.numbers
        for name in "first", "new values", "not symmetric", "matrix-free", "singular":
            reason, iterations, true, _, history = found[name]
            self.assertEqual(reason, CONVERGED_RTOL, name)
            self.assertLess(true, 1e-7, name)
            self.assertLessEqual(iterations, most_iterations, name)
            self.assertEqual(history, iterations + 1, name)
        self.assertEqual(found["solved already"][1], 0)
        self.assertLessEqual(found["new values"][1], 5)  # The old preconditioner would take more.
        self.assertEqual(found["own test"][1], 2)
        self.assertLess(found["not finite"][0], 0)
        return found

    def test_the_preconditioner_serves_petscs_methods(self) -> None:
        self.check_in_turn(*ON_DEVICE, "-pc_type", "windrow", most_iterations=20)
        factors = ["-pc_type", "windrow", "-pc_windrow_type", "ilu", "-ksp_gmres_restart", "90"]
        self.check_in_turn(*ON_DEVICE, *factors, most_iterations=60)

    def test_the_method_reports_the_true_residual_with_any_preconditioner(self) -> None:
        for preconditioner, most in ("windrow", 20), ("sor", 90), ("none", 450):
            with self.subTest(preconditioner):
                found = self.check_in_turn(*BOTH, "-pc_type", preconditioner, most_iterations=most)
                self.assertLess(found["another method"][2], 2e-8)
                self.assertEqual(found["another preconditioner"][0], CONVERGED_RTOL)
                _, _, true, reported, _ = found["first"]
                self.assertLess(true, 1e-9)
                self.assertAlmostEqual(reported / true, 1, places=3)

    @unittest.skipUnless(HAS_GPU_MATRICES, "this PETSc has no matrices on this device")
    def test_petscs_gpu_matrices_serve_as_well(self) -> None:
        self.check_in_turn(*BOTH, *GPU_MATRIX, most_iterations=20)
        self.check_in_turn(*BOTH, *GPU_MATRIX, "-ksp_type", "gmres", most_iterations=20)
        for options in [], BY_DEFAULT, ["-mat_bind_below", "99999"]:
            result = run("-poisson", *BOTH, *GPU_MATRIX, "-ksp_view", *options)
            self.assertEqual(result.numbers["poisson"][0], CONVERGED_RTOL)
            self.assertNotIn("bytes uploaded", result.output)
            self.assertEqual(f"cg on {DEVICE}" in result.output, "-mat_bind_below" not in options)

    def test_monitors_and_the_limit_change_no_iterate(self) -> None:
        plain = run("-poisson", *BOTH, "-ksp_max_it", "4")
        watched = run("-poisson", *BOTH, "-ksp_max_it", "4", "-ksp_monitor", "-ksp_view")
        self.assertEqual(plain.numbers["poisson"][:2], [DIVERGED_ITS, 4])
        self.assertEqual(watched.numbers, plain.numbers)
        self.assertEqual(re.findall(r"(\d+) KSP Residual norm", watched.output), list("01234"))
        self.assertIn(f"cg on {DEVICE}", watched.output)

    def test_complete_factors_solve_at_once(self) -> None:
        complete = ["-pc_windrow_type", "ilu", "-pc_windrow_drop_tolerance", "0"]
        self.assertEqual(run("-modes", *BOTH, *complete).numbers["modes"][1], 1)
        for method in "windrow", "preonly":
            found = run("-zero_row", *BOTH, *complete, "-ksp_type", method).numbers
            self.assertGreater(found["whole"][0], 0)
            self.assertEqual(found["zero row"][:2], [DIVERGED_PC_FAILED, 0])

    def test_the_method_smooths_without_a_norm(self) -> None:
        outer = ["-ksp_type", "fgmres", "-pc_type", "gamg", "-mg_levels_ksp_type", "windrow"]
        self.assertEqual(run("-poisson", *ON_DEVICE, *outer).numbers["poisson"][0], CONVERGED_RTOL)

    def test_what_cannot_be_done_is_refused(self) -> None:
        refused = attempt("-poisson", *BOTH, "-ksp_monitor_true_residual")
        self.assertNotEqual(refused.status, 0)
        self.assertIn("has no x until it ends", refused.output)


@unittest.skipUnless(os.environ["PETSC_MPIEXEC"], "this PETSc has no mpiexec")
class SeveralRanks(unittest.TestCase):
    def test_multigrid_takes_the_blocks_and_the_modes_of_the_whole_matrix(self) -> None:
        each = ["-pc_type", "bjacobi", "-sub_pc_type", "windrow", "-ksp_view"]
        for ranks, matrix in (1, []), (2, []), *[(2, GPU_MATRIX)] * HAS_GPU_MATRICES:
            with on_ranks(ranks):
                result = run("-modes", *ON_DEVICE, *each, *matrix)
            self.assertEqual(result.numbers["modes"][0], CONVERGED_RTOL)
            self.assertRegex(result.output, r"\n +0 +\d+ +\d+ +3 +\d+\n +1 +\d+ +\d+ +4 ")

    def test_it_serves_under_asm_and_says_what_to_use(self) -> None:
        with on_ranks(2):
            result = run("-poisson", *ON_DEVICE, "-pc_type", "asm", "-sub_pc_type", "windrow")
            refused = attempt("-poisson", *ON_DEVICE, "-pc_type", "windrow")
        self.assertLess(result.numbers["poisson"][2], 1e-7)
        self.assertIn("-sub_pc_type windrow", refused.output)

    def test_each_block_follows_new_values(self) -> None:
        for blocks in (
            ["-pc_type", "asm", "-pc_asm_local_blocks", "2"],
            ["-pc_type", "bjacobi", "-pc_bjacobi_local_blocks", "2"],
            ["-pc_type", "bjacobi", "-sub_ksp_type", "windrow", "-ksp_type", "fgmres"],
        ):
            for matrix in [[], *[GPU_MATRIX] * HAS_GPU_MATRICES]:
                with self.subTest([*blocks, *matrix]), on_ranks(2):
                    options = [*ON_DEVICE, *blocks, "-sub_pc_type", "windrow", *matrix]
                    result = run("-new_values", *options)
                    reason, iterations, *_ = result.numbers["new values"]
                    self.assertEqual(reason, CONVERGED_RTOL)
                    self.assertLessEqual(iterations, 5)  # The old blocks would take more.
                    self.assertLessEqual(max(result.counts["old values", "WindrowUpdate"]), 1)

    def test_the_manuals_two_levels_keep_the_iterations_level(self) -> None:
        page = (Path(__file__).parents[2] / "docs/petsc.md").read_text(encoding="utf-8")
        options = re.findall(r"```text\n(-ksp_type cg.*?)```", page, re.DOTALL)[0].split()
        iterations = []
        for ranks in 1, 8:
            with on_ranks(ranks):
                reason, count, *_ = run("-poisson", *ON_DEVICE, *options).numbers["poisson"]
            self.assertEqual(reason, CONVERGED_RTOL)
            iterations.append(count)
        self.assertLessEqual(iterations[1], iterations[0] + 3)


if __name__ == "__main__":
    unittest.main()
