set(has_gpu $<OR:$<BOOL:${Kokkos_ENABLE_CUDA}>,$<BOOL:${Kokkos_ENABLE_HIP}>>)
function(lockstep_add_route route)
  add_test(NAME package.${route}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${route} ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                   -G${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} ${ARGN})
  set_tests_properties(package.${route} PROPERTIES LABELS package
                       ENVIRONMENT LOCKSTEP_KOKKOS_HAS_GPU=${has_gpu})
  lockstep_tests_take(1 2 package.${route})
endfunction()

if(LOCKSTEP_INSTALL)
  lockstep_add_route(installed)
endif()
lockstep_add_route(subproject -DKokkos_DIR=${Kokkos_DIR} -DLOCKSTEP_OPENMP=${LOCKSTEP_OPENMP})
