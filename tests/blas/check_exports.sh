#!/usr/bin/env bash
# check_exports.sh NM LIBRARY: fails unless the library defines the eight routines and nothing else.
set -euo pipefail

diff <("$1" --dynamic --defined-only "$2" | awk '{print $NF}' | sort) \
  <(printf '%s\n' {{s,d}spmv,{c,z}hpmv}_ cblas_{{s,d}spmv,{c,z}hpmv} | sort)
