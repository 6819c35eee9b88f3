# The libraries, the headers, the tool and the CMake package. All refer to each other by relative
# paths, so that the prefix can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)

function(lockstep_install_component component)
  install(TARGETS ${ARGN} EXPORT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${component} NAMESPACE Lockstep:: DESTINATION ${package_dir})
endfunction()

lockstep_install_component(lockstep lockstep lockstep_kokkos)
lockstep_install_component(blas lockstep_blas lockstep_blas64)
if(LOCKSTEP_HAS_MPI)
  lockstep_install_component(mpi lockstep_mpi)
  set_target_properties(lockstep_mpi PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(DIRECTORY include/lockstep TYPE INCLUDE)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set_target_properties(lockstep lockstep_blas lockstep_blas64 PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET lockstep_tool)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET lockstep_tool APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
  if(LOCKSTEP_HAS_CUDA) # the next line would leave out a toolkit that lies inside the checkout
    set_property(TARGET lockstep lockstep_tool APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
  set_target_properties(lockstep_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS lockstep_tool)
  lockstep_install_component(compare lockstep_compare)
endif()

get_target_property(LOCKSTEP_LIBRARY_TYPE lockstep TYPE)
configure_file(cmake/LockstepConfig.cmake.in package/LockstepConfig.cmake @ONLY)
# A program that is written against one release works with every later one.
write_basic_package_version_file(package/LockstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
