# For CPUs, with a BLAS for `lockstep compare` to compare with.
spack:
  repos:
    lockstep: $env/../../spack_repo/lockstep
  specs:
    - lockstep +vendor_blas
  concretizer:
    unify: true
  view: true
