#!/usr/bin/env bash
# Builds a wheel from a git URL of the last commit, installs it into a fresh environment with the
# oldest NumPy and SciPy that it allows, and runs the tests there. The argument names the Python, and
# CMAKE_ARGS goes to the build.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${1:-python3}" -m venv fresh
fresh/bin/pip wheel --quiet --no-deps "git+file://$root"
mapfile -t oldest < <(grep '^dependencies' "$root/pyproject.toml" | grep -oE '\w+>=[0-9.]+' | tr '>' =)
fresh/bin/pip install --quiet --no-compile windrow_linalg-*.whl pytest scikit-fem matplotlib "${oldest[@]}"
fresh/bin/python -B -m pytest -q -p no:cacheprovider "$root/tests/python"

fresh/bin/python - <<'END'
import importlib.metadata, importlib.resources, numpy, scipy, windrow
assert windrow.__version__ == importlib.metadata.version("windrow-linalg")
assert all((importlib.resources.files(windrow) / name).is_file() for name in ("py.typed", "_native.pyi"))
print("Works:", windrow.__file__, "with NumPy", numpy.__version__, "and SciPy", scipy.__version__)
END
