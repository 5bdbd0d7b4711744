"""The options, and the errors for bad ones, on one rank."""

import unittest

from client_runs import BY_DEFAULT, IN_WINDROW, LOAD, attempt, run

CHOSEN = [*LOAD, "-mat_seqaij_type", "seqaijwindrow"]
VIEW = ["-assemble", "-mat_view", "::ascii_info"]

# The client exits with the code of a PETSc error. An exception would end it with a signal.
PETSC_ERR_SUP_SYS = 57
PETSC_ERR_ARG_WRONG = 62


class Options(unittest.TestCase):
    def test_loading_alone_changes_nothing(self) -> None:
        self.assertEqual(run(*VIEW, *LOAD).output, run(*VIEW).output)

    def test_loading_twice_is_harmless(self) -> None:
        twice = f"{LOAD[1]},{LOAD[1]}"
        self.assertIn("Windrow on", run(*VIEW, *IN_WINDROW, "-dll_append", twice).output)

    def test_the_type_can_be_named_directly(self) -> None:
        self.assertIn("Windrow on", run(*VIEW, *LOAD, "-mat_type", "seqaijwindrow").output)

    def test_a_matrix_with_a_prefix_is_taken_over_unless_it_has_its_own_option(self) -> None:
        view = ["-prefixed", "-own_mat_view", "::ascii_info"]
        self.assertIn("Windrow on", run(*view, *IN_WINDROW).output)
        self.assertIn(
            "Windrow on", run(*view, *LOAD, "-own_mat_seqaij_type", "seqaijwindrow").output
        )
        left_alone = run(*view, *IN_WINDROW, "-own_mat_seqaij_type", "seqaij").output
        self.assertIn("type: seqaij", left_alone)
        self.assertNotIn("Windrow on", left_alone)

    def test_a_rank_has_one_thread_unless_it_asks(self) -> None:
        self.assertIn("1 thread,", run(*VIEW, *IN_WINDROW, OMP_NUM_THREADS="3").output)

    def test_threads_give_the_same_bits(self) -> None:
        threads = ["-mat_windrow_threads", "3", "-mat_windrow_tuning", "grain=1"]
        self.assertIn("3 threads,", run(*VIEW, *IN_WINDROW, *threads).output)
        one, three = (run("-shapes", *IN_WINDROW, *more).numbers for more in [[], threads])
        self.assertEqual(str(three), str(one))  # As text, a NaN equals a NaN.

    def test_tuning_is_passed_on(self) -> None:
        self.assertIn("diagonals", run(*VIEW, *IN_WINDROW).output)
        plain = run(*VIEW, *IN_WINDROW, "-mat_windrow_tuning", "encodings=none")
        self.assertNotIn("diagonals", plain.output)

    def test_values_that_change_often_are_not_fitted(self) -> None:
        symmetric = ["-solves", "-mat_view", "::ascii_info", "-ksp_max_it", "1", *IN_WINDROW]
        self.assertIn("mirrored", run(*symmetric).output)
        self.assertNotIn("mirrored", run(*symmetric, "-mat_windrow_values_change_often").output)

    def test_a_few_transposed_products_are_left_to_aij(self) -> None:
        few, every = (run("-shapes", *options) for options in [BY_DEFAULT, IN_WINDROW])
        self.assertLess(few.counts["tall", "WindrowMult"], every.counts["tall", "WindrowMult"])
        for found, expected in zip(few.numbers["tall"], every.numbers["tall"], strict=True):
            self.assertAlmostEqual(found, expected, delta=1e-9 * abs(expected))

    def test_a_solver_with_factors_can_be_viewed(self) -> None:
        self.assertIn("Windrow on", run("-solves", "-ksp_view", *IN_WINDROW).output)

    def test_help_lists_the_options(self) -> None:
        self.assertRegex(run("-assemble", "-help", *IN_WINDROW).output, "-mat_windrow_device:? <")

    def test_bad_options_are_petsc_errors(self) -> None:
        for option, value, code, message in [
            ("-mat_windrow_device", "tpu", PETSC_ERR_ARG_WRONG, "-mat_windrow_device is 'tpu'"),
            ("-mat_windrow_device", "cuda:x", PETSC_ERR_ARG_WRONG, "is 'cuda:x'"),
            ("-mat_windrow_device", "cpu:0", PETSC_ERR_ARG_WRONG, "is 'cpu:0'"),
            ("-mat_windrow_device", "hip:999", PETSC_ERR_SUP_SYS, "Windrow: "),
            ("-mat_windrow_threads", "-2", PETSC_ERR_ARG_WRONG, "-mat_windrow_threads is -2"),
            ("-mat_windrow_tuning", "colour=red", PETSC_ERR_ARG_WRONG, "colour"),
        ]:
            with self.subTest(value):
                result = attempt("-assemble", *IN_WINDROW, option, value)
                self.assertEqual(result.status, code, result.output)
                self.assertRegex(result.output, f"PETSC ERROR: (?=Windrow: ).*{message}")

    def test_the_option_comes_before_the_environment(self) -> None:
        refused = attempt("-assemble", *CHOSEN, WINDROW_DEVICE="tpu")
        self.assertIn("WINDROW_DEVICE is 'tpu'", refused.output)
        self.assertIn("Windrow on cpu", run(*VIEW, *IN_WINDROW, WINDROW_DEVICE="tpu").output)


if __name__ == "__main__":
    unittest.main()
