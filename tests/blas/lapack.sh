#!/usr/bin/env bash
# Runs LAPACK's tests of the general-matrix routines, with the drop-in library preloaded.
# Usage: lapack.sh LIBRARY FOLDER_OF_THE_BLAS_TESTERS
set -euo pipefail
library=$1 blas=$2 testers=$2/../lapack
[[ -x $testers/xlintstd ]] || { echo "Skipped: Debian's liblapack-test is not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The testers exit with 0 whatever they find, and would pass without the library too.
for type in s d c z; do
  path=${type^}GE
  # Debian's own input, without the other kinds of matrix.
  awk -v path="$path" '!/^[SDCZ][A-Z0-9][A-Z0-9]( |$)/ || $1 == path' "$testers/${type}test.in" |
    LD_PRELOAD=$library LD_LIBRARY_PATH=$testers:$blas:${LD_LIBRARY_PATH:-} LOCKSTEP_BLAS_LOG=1 \
      "$testers/xlintst$type" >out 2>log
  grep "$path" out
  if grep -Ei 'fail|\*\*\*' out; then exit 1; fi
  (($(grep -c "All tests for $path .*passed the threshold" out) == 2))
  (($(grep -c "$path .*passed the tests of the error exits" out) == 2))
  for routine in trsm getrf getrs gesv; do
    (($(grep -c "^lockstep: $type$routine " log) > 50))
  done
done
