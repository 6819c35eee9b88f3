# The flags of this project's own targets. None of them reaches a user's code.

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 raises this inside its own std::string.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()
if(LOCKSTEP_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Werror>")
endif()

if(LOCKSTEP_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=address,undefined)
endif()

# For targets that instantiate flow kernels, whose SIMD width follows the compiler's flags.
function(lockstep_compiles_flow_kernels target)
  if(LOCKSTEP_MARCH AND NOT (CMAKE_CROSSCOMPILING AND LOCKSTEP_MARCH STREQUAL "native"))
    target_compile_options(${target} PRIVATE -march=${LOCKSTEP_MARCH})
  endif()
  if(LOCKSTEP_SANITIZE)
    # Instrumented kernels take minutes to inline.
    target_compile_options(${target} PRIVATE -O0)
  endif()
  if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    # Device code that calls a host function compiles to nothing, with only a warning.
    target_compile_options(${target} PRIVATE "SHELL:-Xcudafe --diag_error=20011")
  endif()
endfunction()

# The sanitized build, which clang-tidy also reads, joins a target's files. It then goes through the
# heavy headers a few times, and not once for each file.
function(lockstep_joins_files_when_sanitized)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ${LOCKSTEP_SANITIZE} UNITY_BUILD_BATCH_SIZE 16)
endfunction()
