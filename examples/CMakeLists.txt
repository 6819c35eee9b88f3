function(lockstep_add_example name source)
  add_executable(lockstep_${name} ${source})
  target_link_libraries(lockstep_${name} PRIVATE Lockstep::lockstep)
  lockstep_compiles_flow_kernels(lockstep_${name})
endfunction()

lockstep_add_example(euler euler/main.cpp)
lockstep_add_example(porting porting.cpp)
lockstep_add_example(tour tour.cpp)
