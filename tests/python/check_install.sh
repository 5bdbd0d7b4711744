#!/usr/bin/env bash
# Builds a wheel from a git URL of the last commit, installs it into a fresh environment, and runs a
# product and a solve there. CMAKE_ARGS goes to the build.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m venv fresh
fresh/bin/pip wheel --quiet --no-deps "git+file://$root"
fresh/bin/pip install --quiet --no-compile windrow_linalg-*.whl

fresh/bin/python - <<'END'
import importlib.metadata, importlib.resources, numpy, scipy.sparse, windrow
A = windrow.Matrix(scipy.sparse.csr_array([[2.0, 1.0], [1.0, 3.0]]))
b = A @ numpy.array([1.0, 10.0])
x, report = windrow.cg(A, b)
assert list(b) == [12, 31] and report.converged and numpy.allclose(x, [1, 10])
assert windrow.__version__ == importlib.metadata.version("windrow-linalg")
assert all((importlib.resources.files(windrow) / name).is_file() for name in ("py.typed", "_native.pyi"))
print("Works:", windrow.__file__)
END
