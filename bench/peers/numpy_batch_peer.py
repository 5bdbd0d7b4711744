"""numpy_batch_peer.py ORDER: prints the microseconds that numpy.linalg.solve takes for each system.

Dense LU takes as long whatever the values are, and as long for each system however many there are.
"""

import sys
import timeit

import numpy as np

if __name__ == "__main__":
    order = int(sys.argv[1])
    count = 20_000_000 // order**2
    generator = np.random.default_rng(0)
    A, b = generator.normal(size=(count, order, order)), generator.normal(size=(count, order, 1))
    print(1e6 * min(timeit.repeat(lambda: np.linalg.solve(A, b), number=1, repeat=5)) / count)
