add_executable(lockstep_blas_caller caller.cpp)
target_include_directories(lockstep_blas_caller PRIVATE ..)
target_link_libraries(lockstep_blas_caller
  PRIVATE Lockstep::blas Threads::Threads ${LOCKSTEP_OPENMP_RUNTIME})
add_dependencies(lockstep_tests lockstep_blas_caller)

foreach(library blas blas64)
  add_executable(lockstep_caller64_of_${library} caller64.cpp)
  set_target_properties(lockstep_caller64_of_${library} PROPERTIES ENABLE_EXPORTS ON)
  # It declares the routines in its own way, as any foreign caller does.
  target_compile_options(lockstep_caller64_of_${library} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  target_link_libraries(lockstep_caller64_of_${library} PRIVATE Lockstep::${library})
  add_dependencies(lockstep_tests lockstep_caller64_of_${library})
endforeach()

add_executable(lockstep_caller_of_blas64 caller.cpp)
target_include_directories(lockstep_caller_of_blas64 PRIVATE ..)
target_link_libraries(lockstep_caller_of_blas64
  PRIVATE Lockstep::blas64 Threads::Threads ${LOCKSTEP_OPENMP_RUNTIME})
add_dependencies(lockstep_tests lockstep_caller_of_blas64)

if(LOCKSTEP_SANITIZE)
  return() # other people's programs cannot load an instrumented library
endif()

add_library(lockstep_other_openmp SHARED other_openmp.cpp)
target_link_options(lockstep_other_openmp PRIVATE LINKER:--default-symver)
add_dependencies(lockstep_tests lockstep_other_openmp)
lockstep_define_string(lockstep_tests_plain LOCKSTEP_OTHER_OPENMP "$<TARGET_FILE:lockstep_other_openmp>")

set(library $<TARGET_FILE:lockstep_blas>)
set(LOCKSTEP_NETLIB_TESTERS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas CACHE PATH
    "The folder of xblat3d and the other testers of Debian's libblas-test")
add_test(NAME blas.netlib
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/netlib.sh ${library} ${LOCKSTEP_NETLIB_TESTERS})

add_test(NAME blas.lapack
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lapack.sh ${library} ${LOCKSTEP_NETLIB_TESTERS})
add_test(NAME blas.hpcc
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hpcc.sh ${library} ${LOCKSTEP_NETLIB_TESTERS})

function(lockstep_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(LOCKSTEP_NUMPY_PYTHON python3 VALIDATOR lockstep_has_numpy)
if(LOCKSTEP_NUMPY_PYTHON)
  add_test(NAME blas.numpy
           COMMAND ${CMAKE_COMMAND} -E env LD_PRELOAD=${library} LOCKSTEP_BLAS_LOG=1
                   ${LOCKSTEP_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/numpy_matmul.py)
  lockstep_tests_take(1 2 blas.numpy)
endif()
if(LOCKSTEP_PYTHON)
  add_test(NAME blas.wheels
           COMMAND ${CMAKE_COMMAND} -E env LD_PRELOAD=${library} PYTHONPATH=${PROJECT_SOURCE_DIR}/build-scipy
                   ${LOCKSTEP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/wheels.py)
  set_tests_properties(blas.wheels PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
  lockstep_tests_take(1 2 blas.wheels)
endif()
set_tests_properties(blas.hpcc blas.lapack blas.netlib PROPERTIES SKIP_RETURN_CODE 77)
lockstep_tests_take(1 2 blas.hpcc blas.lapack blas.netlib)
