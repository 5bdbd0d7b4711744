#!/usr/bin/env bash
# check_exports.sh NM LIBRARY: fails unless all that the library exports is declared in the public
# headers or listed in private_exports.txt, and it has every C function of its own header.
set -euo pipefail
here=$(dirname "$0")
headers=$here/../../include/windrow

words_in() { sed 's://.*::' "$@" | grep -oE '\w+' | sort -u; }

# Qualified names alone: no template arguments, parameters, return type or "vtable for".
exported=$("$1" --dynamic --defined-only --demangle "$2" | cut -d ' ' -f 3- |
  sed -E ':nested; s/<[^<>]*>//; t nested; s/\[abi:\w+\]//; s/\(.*//; s/.* //' | sort -u)
[[ -n $exported ]]
public_words=$(words_in "$headers"/*)

is_public() {
  # The headers name the classes that hold state, but not their members.
  [[ $1 =~ ^(windrow::|windrow_|N_V|SUN) && $1 != *State::* ]] &&
    ! grep -oE '\w+' <<<"$1" | grep -vxF "$public_words" >/dev/null
}

status=0
for name in $exported; do
  if ! is_public "$name" && ! grep -qxF -e "$name" -e "${name%::*}" "$here/private_exports.txt"; then
    echo "$name is exported, but not public"
    status=1
  fi
done

case $(basename "$2") in
  libwindrow_c.*) header=windrow.h ;;
  libwindrow_sundials.*) header=sundials.h ;;
  *) exit $status ;;
esac
if sed 's://.*::' "$headers/$header" | grep -oP '\b(windrow_\w+|\w+_Windrow)(?=\()' |
  grep -vxF "$exported"; then
  echo "Those are declared in $header, but not exported"
  status=1
fi
exit $status
