#pragma once

#include <lockstep/dense/detail/cost.hpp>
#include <lockstep/dense/detail/scalar.hpp>

namespace lockstep::detail::cuda {

/// What a path costs on a card that has no profile.
Costs usual_costs(const char* engine, char type, const char* path);

template <class T>
Path usual_path(const char* engine, const char* path) {
  return {path, usual_costs(engine, type_letter<T>, path)};
}

}  // namespace lockstep::detail::cuda
