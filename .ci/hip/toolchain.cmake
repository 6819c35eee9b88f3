# Compiles and links HIP on Debian 12, with no ROCm installation. It is a compile check only: the
# runtime is too old for gfx942. .ci/run installs the packages, and the device libraries.

set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_HIP_COMPILER clang++-19)
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_HIP_FLAGS_INIT "-include ${CMAKE_CURRENT_LIST_DIR}/fence.h \
--rocm-device-lib-path=${CMAKE_CURRENT_LIST_DIR}/../../build-rocm/lib/amdgcn/bitcode")
