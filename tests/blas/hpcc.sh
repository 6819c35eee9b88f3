#!/usr/bin/env bash
# Runs the HPC Challenge, whose Linpack calls gemm and trsm, with the drop-in library preloaded.
# Usage: hpcc.sh LIBRARY FOLDER_OF_THE_REFERENCE_BLAS
set -euo pipefail
library=$1 blas=$2 example=/usr/share/doc/hpcc/examples/_hpccinf.txt
[[ -r $example && -n $(command -v hpcc) ]] || { echo "Skipped: Debian's hpcc is not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Debian's own input, for one process. The reference CBLAS passes its trsm on to ours.
sed -E 's/^[0-9]+( +[PQ]s)/1\1/' "$example" >hpccinf.txt
OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1 \
  LD_PRELOAD=$library LD_LIBRARY_PATH=$blas:${LD_LIBRARY_PATH:-} LOCKSTEP_BLAS_LOG=1 hpcc 2>log
grep -E '^\|\|Ax-b.*PASSED' hpccoutf.txt
grep -x 'Success=1' hpccoutf.txt
if grep FAILED hpccoutf.txt; then exit 1; fi
grep -c '^lockstep: cblas_dgemm ' log
grep -c '^lockstep: cblas_dtrsm ' log
