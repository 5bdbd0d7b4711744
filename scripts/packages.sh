# Sourced by the other scripts: the Debian and Ubuntu packages that each job needs, and the
# build tool.
# shellcheck shell=bash disable=SC2034

command_packages=(g++ cmake ninja-build libhwy-dev libarchive-dev zlib1g-dev libfast-float-dev
  libcli11-dev libfmt-dev nlohmann-json3-dev)
# The BLAS testers need libblas3 itself, although apt would let OpenBLAS stand in for it.
test_packages=("${command_packages[@]}" libgtest-dev libboost-context-dev libeigen3-dev
  libsundials-dev libopenmpi-dev openmpi-bin libblas-test libblas3 libopenblas0-openmp
  petsc-dev python3 gfortran pkgconf)
clang_packages=(clang-19 libomp-19-dev)
reference_packages=(doxygen python3-venv)

# For new build folders. Make would leave cores idle until each library is linked.
choose_generator() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
}

# Installs those of the named packages that are missing, and says so.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing missing packages: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  # Slim images leave out /usr/share/doc, where Debian puts SUNDIALS's own tests.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends \
    -o 'Dpkg::Options::=--path-include=/usr/share/doc/libsundials-dev*' "${missing[@]}" >/dev/null
}
