#!/usr/bin/env bash
# run_tester.sh FOLDER SYMBOL LIBRARY: runs the reference BLAS's tester from FOLDER on one routine,
# such as zhpmv_ or cblas_zhpmv, with LIBRARY preloaded.
set -euo pipefail
testers=$1 symbol=$2 library=$3

routine=${symbol%_}
if [[ $symbol == cblas_* ]]; then
  type=${symbol:6:1}
  tester=$testers/x${type}cblat2 input=$testers/${type}in2 orders=2
else
  type=${symbol:0:1}
  tester=$testers/xblat2$type input=$testers/${type}blat2.in orders=1
fi
if [[ ! -x $tester || ! -r $input ]]; then
  echo "Skipped: $tester or $input is missing"
  exit 77
fi

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

fail() {
  echo "$1" >&2
  exit 1
}

# run_with_sizes N...: a tester takes up to nine sizes, of at most 65.
run_with_sizes() {
  rm -f ./*
  sed -E -e "s/^.*(NUMBER OF VALUES OF N)$/$# \1/" -e "s/^[0-9 ]+(VALUES OF N)$/$* \1/" \
    -e "/^$routine /I!s/ T PUT F/ F PUT F/" "$input" >settings
  LD_LIBRARY_PATH=$testers LD_PRELOAD=$library LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings \
    "$tester" <settings >printed.out
  # It exits with 0 whatever it finds. The Fortran testers report to a file of their own.
  cat ./*.out >report
  grep -v -e 'WAS NOT TESTED' -e '^$' report

  grep -qF "FOR N $*" <(tr -s ' ' <report) || fail "The sizes were not $*"
  grep -qiE "^ *$routine +PASSED THE TESTS OF ERROR-EXITS" report || fail "The error exits failed"
  (($(grep -ciE "^ *$routine +PASSED THE .*COMPUTATIONAL TESTS" report) == orders)) ||
    fail "The computations failed"
  ! grep -qE '\*\*\*|FAIL|SUSPECT' report || fail "The report has a complaint"
  grep -qF "$tester [0] to $library [0]: normal symbol \`$symbol'" bindings.* ||
    fail "The tester did not take $symbol from $library"
}

run_with_sizes 0 1 2 3 4 5 7 8 9
run_with_sizes 14 16 17 31 32 33 63 64 65
