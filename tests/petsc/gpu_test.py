"""Where vectors are, and what is copied, when Windrow runs on a GPU."""

import re
import unittest

from client_runs import BLOCKS, DEVICE, IN_WINDROW, PETSC_HAS_GPU, RANKS, run
from comparison import Comparison

STEPS = 20  # In each of the client's chains.


def logged_gpu_columns(output: str, stage: str) -> dict[str, float]:
    """The columns of WindrowMult in -log_view that only a PETSc with GPU support has."""
    line = re.search(rf"Event Stage \d+: {stage}\n.*?^WindrowMult([^\n]*)", output, re.S | re.M)
    assert line, output
    names = ["Mflop/s", "copies to", "MB to", "copies from", "MB from", "% of flops"]
    return dict(zip(names, map(float, line[1].split()[-len(names) :]), strict=True))


class Vectors(Comparison):
    options = ["-vectors"]

    def test_chains_keep_their_order(self) -> None:
        self.assertEqual(self.windrow.numbers.keys(), self.aij.numbers.keys())
        for name in self.aij.numbers:
            self.assert_same_vectors(name)
            self.assertEqual(self.count(name, "WindrowMult"), [STEPS * BLOCKS] * RANKS)

    def test_a_matrix_gives_device_vectors_if_petsc_has_them(self) -> None:
        kind = "seq" if RANKS == 1 else "mpi"
        self.assertEqual(self.windrow.texts["vector type"], kind + DEVICE * PETSC_HAS_GPU)

    @unittest.skipUnless(PETSC_HAS_GPU, "this PETSc logs nothing about GPUs")
    def test_only_host_vectors_are_copied(self) -> None:
        output = run("-vectors", "-log_view", "-log_view_gpu_time", *IN_WINDROW).output
        own = logged_gpu_columns(output, "own vectors")
        self.assertEqual(own["% of flops"], 100)
        self.assertGreater(own["Mflop/s"], 0)
        self.assertEqual(own["copies from"], 0)
        if RANKS == 1:  # Between ranks, MPI may take the ghost values through the host.
            self.assertEqual(own["copies to"], 0)
            host = logged_gpu_columns(output, "host vectors")
            self.assertEqual((host["copies to"], host["copies from"]), (STEPS, STEPS))


if __name__ == "__main__":
    unittest.main()
