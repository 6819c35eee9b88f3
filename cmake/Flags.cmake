# The flags of this project's own targets. None of them reaches a user's code.

add_compile_options("$<$<COMPILE_LANGUAGE:CXX,HIP>:-Wall;-Wextra;-Wshadow>")
if(NOT LOCKSTEP_OPENMP)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-unknown-pragmas>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 raises this inside its own std::string.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang raises this inside the std::stable_sort of GCC 12.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>")
  # And this for an `omp simd` loop that it leaves scalar, as it does under the sanitizers.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-pass-failed>")
endif()
if(LOCKSTEP_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX,HIP>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Werror>")
endif()

# Many codes make Kokkos's nvcc_wrapper their compiler. Files that do not use Kokkos must bypass
# nvcc, which refuses the CPU engine's vectors.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} --version OUTPUT_VARIABLE compiler_version)
if(compiler_version MATCHES "nvcc")
  set(uses_kokkos "$<IN_LIST:KOKKOS_DEPENDENCE,$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>")
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:${uses_kokkos}>>:--host-only>")
endif()

if(LOCKSTEP_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=address,undefined)
endif()

# Defines a macro as a string. A header holds it, because nvcc_wrapper garbles quotes after -D.
function(lockstep_define_string target name value)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/${name}.hpp)
  file(GENERATE OUTPUT ${header} CONTENT "#define ${name} \"${value}\"\n")
  target_compile_options(${target} PRIVATE --include=${header}) # and it drops -include
endfunction()

# For targets whose speed the tests do not depend on. Optimising instrumented code triples its build.
function(lockstep_only_drives)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<BOOL:${LOCKSTEP_SANITIZE}>:-O0>)
  endforeach()
endfunction()

# For targets without a hot loop, which -O3 would only take twice as long to compile.
function(lockstep_is_not_hot target)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
  lockstep_only_drives(${target})
endfunction()

# For targets whose overhead counts, but that leave the arithmetic to others.
function(lockstep_has_no_kernels target)
  if(NOT LOCKSTEP_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
  endif()
endfunction()

# For the library's own Kokkos kernels. At a file's first launch, Kokkos copies two pointers on the
# legacy stream, which would end the capture of any blocking stream. This is CUDA's per-thread form.
function(lockstep_may_be_captured target)
  if(Kokkos_ENABLE_CUDA)
    target_compile_definitions(${target} PRIVATE cudaMemcpyToSymbol=cudaMemcpyToSymbol_ptds)
  endif()
endfunction()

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

# Compiles a target's files a few at a time. That goes through the heavy headers, and instantiates
# what the files share, once for each batch and not for each file.
function(lockstep_joins_files)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
endfunction()
