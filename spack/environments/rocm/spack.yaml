# For an AMD MI200. An MI300 is amdgpu_target=gfx942.
spack:
  repos:
    lockstep: $env/../../spack_repo/lockstep
  specs:
    - lockstep +rocm amdgpu_target=gfx90a
  concretizer:
    unify: true
  view: true
