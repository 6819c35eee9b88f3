# For an NVIDIA H100. An A100 is cuda_arch=80.
spack:
  repos:
    lockstep: $env/../../spack_repo/lockstep
  specs:
    - lockstep +cuda cuda_arch=90
  concretizer:
    unify: true
  view: true
