#!/usr/bin/env bash
# Fails if a loop that is compiled for vector instructions calls a lambda that was left out of it,
# and so runs without them.
set -euo pipefail
objdump --disassemble --demangle --no-show-raw-insn "$1" | awk '
  /^[0-9a-f]+ </ { is_loop = /^[0-9a-f]+ <(void )?windrow::cpu::run_avx/; loops += is_loop }
  is_loop && /\t(call|jmp).*[{]lambda/ && !/<(void )?windrow::cpu::run_avx/ { print; ++left_out }
  END { print loops " loops"; exit !(loops > 0 && left_out == 0) }'
