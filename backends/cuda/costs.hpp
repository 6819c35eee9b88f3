#pragma once

#include <lockstep/dense/detail/cost.hpp>
#include <lockstep/dense/detail/scalar.hpp>

namespace lockstep::cuda {

/// What a path costs on a card that has no profile.
detail::Costs usual_costs(const char* engine, char type, const char* path);

template <class T>
detail::Path usual_path(const char* engine, const char* path) {
  return {path, usual_costs(engine, detail::type_letter<T>, path)};
}

}  // namespace lockstep::cuda
