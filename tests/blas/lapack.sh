#!/usr/bin/env bash
# Runs LAPACK's tests of LU, Cholesky, QR and least squares, with the drop-in library preloaded.
# Usage: lapack.sh LIBRARY FOLDER_OF_THE_BLAS_TESTERS
set -euo pipefail
library=$1 blas=$2 testers=$2/../lapack
[[ -x $testers/xlintstd ]] || { echo "Skipped: Debian's liblapack-test is not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The testers exit with 0 whatever they find, and would pass without the library too.
for type in s d c z; do
  # Debian's own input, without the other kinds of matrix.
  awk '!/^[SDCZ][A-Z0-9][A-Z0-9]( |$)/ || $1 ~ /^.(GE|PO|QR|LS)$/' "$testers/${type}test.in" |
    LD_PRELOAD=$library LD_LIBRARY_PATH=$testers:$blas:${LD_LIBRARY_PATH:-} LOCKSTEP_BLAS_LOG=1 \
      "$testers/xlintst$type" 2>&1 >out | awk '{ ++calls[$2] } END { for (name in calls) print name, calls[name] }' >calls
  grep -E 'passed|fail' out
  if grep -Ei 'fail|\*\*\*' out; then exit 1; fi
  # GE and PO have routines and drivers.
  (($(grep -c 'All tests for .* passed the threshold' out) == 6))
  (($(grep -c 'passed the tests of the error exits' out) == 6))
  [[ $type == [sd] ]] && q=or || q=un
  for routine in trsm getrf getrs gesv potrf potrs posv geqrf "${q}mqr" "${q}gqr" gels; do
    (($(awk -v name="$type$routine" '$1 == name { print $2 }' calls) > 50))
  done
done
