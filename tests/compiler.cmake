# The tests of what the compiler says, and of the code that it makes.

# Machine code is only free of branches if it is optimised and not instrumented.
find_package(Python3 3.10 COMPONENTS Interpreter)
function(lockstep_check_machine_code machine disassembler target)
  add_test(NAME compiler.${machine}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/machine_code/check.py
                   ${machine} "${disassembler}" $<TARGET_FILE:${target}>)
  set_tests_properties(compiler.${machine} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
if(Python3_FOUND AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT LOCKSTEP_SANITIZE)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # A program, because a shared object could not link a Kokkos that was built without -fPIC.
    add_executable(lockstep_flattened_kernels machine_code/flattened_kernels.cpp)
    target_include_directories(lockstep_flattened_kernels PRIVATE ${PROJECT_SOURCE_DIR}/perf)
    target_compile_options(lockstep_flattened_kernels PRIVATE -march=x86-64-v3)
    target_link_libraries(lockstep_flattened_kernels PRIVATE lockstep_internals Lockstep::lockstep)
    add_dependencies(lockstep_tests lockstep_flattened_kernels)
    lockstep_check_machine_code(x86 objdump lockstep_flattened_kernels)

    # One fused product would give this processor other bits than the rest.
    add_test(NAME compiler.unfused COMMAND ${CMAKE_OBJDUMP} --disassemble --no-show-raw-insn
             $<TARGET_OBJECTS:lockstep_level1_avx2> $<TARGET_OBJECTS:lockstep_level1_avx512>)
    set_tests_properties(compiler.unfused PROPERTIES
      PASS_REGULAR_EXPRESSION vmulpd FAIL_REGULAR_EXPRESSION "vfn?m(add|sub)")
  endif()
  if(Kokkos_ENABLE_CUDA)
    find_program(LOCKSTEP_CUOBJDUMP cuobjdump HINTS ${CUDAToolkit_BIN_DIR})
    lockstep_check_machine_code(sass ${LOCKSTEP_CUOBJDUMP} lockstep_tool)
  endif()
endif()

add_library(lockstep_misuse OBJECT EXCLUDE_FROM_ALL misuse/misuse.cpp)
set_target_properties(lockstep_misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(lockstep_misuse PRIVATE $<$<CXX_COMPILER_ID:Clang>:-ferror-limit=0>)
target_link_libraries(lockstep_misuse PRIVATE Lockstep::lockstep)
add_test(NAME compiler.misuse
         COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${CMAKE_BINARY_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/expect_messages.cmake)

add_test(NAME compiler.layers
         COMMAND ${CMAKE_COMMAND} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/layers
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

# Each public header, as the only line of a file.
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX /detail/)
if(NOT LOCKSTEP_HAS_MPI)
  list(FILTER headers EXCLUDE REGEX /mpi/)
endif()
add_library(lockstep_headers OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT headers/${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(lockstep_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.cpp)
endforeach()
set_target_properties(lockstep_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(lockstep_headers PRIVATE -O0)
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP) # whose compilers cannot precompile
  target_precompile_headers(lockstep_headers PRIVATE <Kokkos_Core.hpp>)
endif()
target_link_libraries(lockstep_headers PRIVATE Lockstep::lockstep $<TARGET_NAME_IF_EXISTS:lockstep_mpi>)
add_test(NAME compiler.headers
         COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target lockstep_headers --parallel 2)

set_tests_properties(compiler.headers PROPERTIES PROCESSORS 2)
set_tests_properties(compiler.headers compiler.misuse PROPERTIES RESOURCE_LOCK build_folder)
