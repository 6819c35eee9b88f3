#!/usr/bin/env bash
# Runs netlib's level 3 testers, of the BLAS and of the CBLAS, with the drop-in library preloaded.
# Usage: netlib.sh LIBRARY FOLDER_OF_THE_TESTERS
set -euo pipefail
library=$1 testers=$2
[[ -x $testers/xblat3d ]] || { echo "Skipped: Debian's libblas-test is not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The testers exit with 0 whatever they find, and would pass without the library too.
check() {
  local tester=$1 input=$2 routine=$3 passes=$4
  mkdir "$work/$tester" && cd "$work/$tester"
  LD_PRELOAD=$library LD_LIBRARY_PATH=$testers:${LD_LIBRARY_PATH:-} LOCKSTEP_BLAS_LOG=1 \
    "$testers/$tester" <"$testers/$input" >stdout.out 2>log
  grep -hi "$routine" ./*.out
  if grep -Ei 'fail|fatal|suspect' ./*.out; then return 1; fi
  (($(cat ./*.out | grep -ci "$routine *PASSED") == passes))
  (($(grep -c "^lockstep: $routine " log) > 10000))
}

for type in s d c z; do
  check "xblat3$type" "${type}blat3.in" "${type}gemm" 2
  check "x${type}cblat3" "${type}in3" "cblas_${type}gemm" 3
done
