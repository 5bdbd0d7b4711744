#!/usr/bin/env bash
# Builds the wheel of the last commit, installs it into a fresh environment with the oldest NumPy and
# SciPy that it allows, and runs the tests there. The argument names the Python, and CMAKE_ARGS goes
# to the build.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${1:-python3}" -m venv fresh
git clone --quiet "$root" checkout
PYTHON=${1:-python3} checkout/scripts/wheel .
mapfile -t oldest < <(grep '^dependencies' "$root/pyproject.toml" | grep -oE '\w+>=[0-9.]+' | tr '>' =)
fresh/bin/pip install --quiet --no-compile windrow_linalg-*manylinux*.whl pytest scikit-fem matplotlib "${oldest[@]}"
fresh/bin/python -B -m pytest -q -p no:cacheprovider "$root/tests/python"
fresh/bin/windrow solve poisson3d:10 -o x.mtx.xz
fresh/bin/windrow multiply poisson3d:10 x.mtx.xz -o b.mtx

fresh/bin/python - <<'END'
import importlib.metadata, importlib.resources, numpy, scipy, windrow
assert windrow.__version__ == importlib.metadata.version("windrow-linalg")
assert all((importlib.resources.files(windrow) / name).is_file() for name in ("py.typed", "_native.pyi"))
print("Works:", windrow.__file__, "with NumPy", numpy.__version__, "and SciPy", scipy.__version__)
END
