#pragma once

#include <optional>

#include <lockstep/dense/gemm_options.hpp>

namespace lockstep::detail {

/// A product in many parts reports the part with most levels of Strassen, which sets its error.
inline void keep_deepest(std::optional<GemmInfo>& kept, const GemmInfo& part) {
  if (!kept || part.strassen_depth > kept->strassen_depth) kept = part;
}

}  // namespace lockstep::detail
