#!/usr/bin/env bash
# use_installed.sh CMAKE BUILD BINDIR LIBDIR: installs the build, moves the installation, and builds
# and runs copies of the examples against it.
set -euo pipefail
cmake=$1 build=$2 bindir=$3 libdir=$4
root=$(realpath "$(dirname "$0")/../..")

for tool in cc gfortran pkg-config; do
  command -v $tool >/dev/null || { echo "Skipped: $tool is missing" && exit 77; }
done
if [[ $bindir == /* || $libdir == /* ]]; then
  echo "Skipped: the installation's folders are absolute" && exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset DESTDIR LD_LIBRARY_PATH
set -x

"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved
prefix=$scratch/moved
export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig

# Everything finds its libraries in the installation, by their versioned names.
for file in "$prefix/$libdir"/libwindrow_*.so "$prefix/$bindir/windrow"; do
  ldd "$file" | grep -E "libwindrow\.so\.[0-9.]+ => $prefix/"
  if ldd "$file" | grep -F 'not found'; then exit 1; fi
done
if grep -rIF -e "$root/include" -e "$build/lib" -e "$scratch/first" "$prefix"; then exit 1; fi
"$prefix/$bindir/windrow" info poisson3d:4 >/dev/null

cp -r "$root/examples/c" "$root/examples/fortran" "$root/tests/install/cxx" .
cp "$root/examples/first_product.cpp" cxx
for project in cxx c fortran; do
  "$cmake" -S $project -B $project/build --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix"
  "$cmake" --build $project/build
done
[[ $(cxx/build/first_product) == $'-8\n-81' ]]
[[ ! -e $prefix/$libdir/libwindrow_sundials.so || $(cxx/build/sum_of_ones) == 5 ]]
solved='50 iterations, and the middle is 1250.000'
[[ $(c/build/poisson) == "$solved" ]]
[[ $(fortran/build/poisson) == "After 20 "*"After 40 "*"$solved" ]]

read -ra flags < <(pkg-config --cflags --libs windrow-c)
cc -std=c99 -pedantic -Wall -Wextra -Werror c/poisson.c "${flags[@]}" \
  -Wl,-rpath,"$(pkg-config --variable=libdir windrow-c)" -o poisson
[[ $(./poisson) == "$solved" ]]
gfortran -std=f2018 -Wall -Wno-c-binding-type -Werror \
  "$(pkg-config --variable=includedir windrow-c)/windrow/windrow.f90" "$root/tests/install/module_test.f90" \
  "${flags[@]}" -Wl,-rpath,"$(pkg-config --variable=libdir windrow-c)" -o module_test
./module_test
[[ $(pkg-config --libs-only-l windrow-io) == "-lwindrow_io -lwindrow"* ]]
