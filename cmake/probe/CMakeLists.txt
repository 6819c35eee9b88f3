# Writes the file `missing`: a Debian package for each dependency that CMake cannot find.
cmake_minimum_required(VERSION 3.25)
project(Probe LANGUAGES CXX)

set(packages Kokkos fmt PNG CLI11 nlohmann_json doctest)
set(debian_names
  libtrilinos-kokkos-dev libfmt-dev libpng-dev libcli11-dev nlohmann-json3-dev doctest-dev)
set(CMAKE_CXX_EXTENSIONS OFF)
foreach(package debian_name IN ZIP_LISTS packages debian_names)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    file(APPEND ${PROJECT_BINARY_DIR}/missing "${debian_name}\n")
  endif()
endforeach()
