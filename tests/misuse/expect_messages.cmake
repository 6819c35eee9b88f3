execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD_DIR} --target lockstep_misuse
                OUTPUT_VARIABLE log ERROR_VARIABLE log)
foreach(expected IN ITEMS
    "lockstep::gemm: A, B and C must have the same scalar type"
    "lockstep::gemm: A, B and C must be Views of rank 2"
    "lockstep::gemm: C must not be a View of const"
    "lockstep::epilogue: the strategy must be branching or flattened"
    "lockstep::epilogue: an argument must be per_row, per_column or a View of rank 2"
    "lockstep::gemm_batched: C must be a View of rank 3"
    "lockstep::reproducible_sum: the View must be of rank 1"
    "lockstep::spmv: x and y must hold the type of A's values"
    "solvers take pivots as a View of int of rank 1"
    "solvers take matrices of one scalar type"
    "lockstep: A of a batched solver must have rank 3"
    "lockstep: the operations of a gemm in a kernel must be"
    "lockstep: the static extents of a gemm in a kernel must be"
    "lockstep: a struct's members and a loop's state must be"
    "lockstep: the function of flow.call must capture nothing"
    "lockstep: this kernel needs to know its element"
    "lockstep: this condition differs between elements"
    "lockstep: the maths of std and Kokkos cannot take"
    "lockstep: a number that differs between elements cannot become a plain one"
    "lockstep: an index must be an integer"
    "lockstep: a loop's index cannot change"
    "lockstep: a plain View cannot take this index"
    "lockstep::for_each: the body must be const and take one index"
    "lockstep::for_lanes: the body's index must be of type auto"
    "lockstep::run_until_done: the work needs a const finish"
    "lockstep::run_until_done: the state must be trivially copyable"
    "lockstep::integrate: the functor needs a static constexpr int"
    "lockstep::integrate: the functor needs a const operator"
    "lockstep::integrate: give one value for all unknowns, or one for each"
    "lockstep: the body must return a count of its work"
    "lockstep: transform may run a kernel twice"
    "lockstep::transform: inputs and outputs must be Views of one rank")
  if(NOT log MATCHES "error[^\n]*${expected}")
    message(FATAL_ERROR "The compiler did not say \"${expected}\":\n${log}")
  endif()
endforeach()
