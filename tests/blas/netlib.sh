#!/usr/bin/env bash
# Runs netlib's level 3 testers, of the BLAS and of the CBLAS, with the drop-in library preloaded.
# Usage: netlib.sh LIBRARY FOLDER_OF_THE_TESTERS
set -euo pipefail
library=$1 testers=$2
[[ -x $testers/xblat3d ]] || { echo "Skipped: Debian's libblas-test is not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run() {
  local tester=$1 input=$2
  mkdir "$work/$tester" && cd "$work/$tester"
  LD_PRELOAD=$library LD_LIBRARY_PATH=$testers:${LD_LIBRARY_PATH:-} LOCKSTEP_BLAS_LOG=1 \
    "$testers/$tester" <"$testers/$input" >stdout.out 2>log
  if grep -Ei 'fail|fatal|suspect' ./*.out; then return 1; fi
}

# The testers exit with 0 whatever they find, and would pass without the library too.
check() {
  local routine=$1 passes=$2 least_calls=$3
  grep -hi "$routine" ./*.out
  (($(cat ./*.out | grep -ci "$routine *PASSED") == passes))
  (($(grep -c "^lockstep: $routine " log) > least_calls))
}

for type in s d c z; do
  stems=(gemm symm syrk syr2k trmm trsm)
  [[ $type == [sd] ]] || stems+=(hemm herk her2k)
  run "xblat3$type" "${type}blat3.in"
  for stem in "${stems[@]}"; do check "$type$stem" 2 1000; done
  run "x${type}cblat3" "${type}in3"
  for stem in "${stems[@]}"; do check "cblas_$type$stem" 3 1000; done
done
