#pragma once

#include <lockstep/dense/detail/gemm_call.hpp>

#include "core/argument_checks.hpp"

namespace lockstep::detail {

/// With the checks that dense routines add.
class Checks : public ArgumentChecks {
 public:
  using ArgumentChecks::ArgumentChecks;

  [[nodiscard]] Op op(const char* argument, const char* text) const {
    return static_cast<Op>(choice(argument, text, "NTC"));
  }

  /// That the extents fit each other.
  Shape product(Op op_a, Op op_b, const Footprint& a, const Footprint& b,  // NOLINT(*-nodiscard)
                const Footprint& c) const;

  void square(const Footprint& a) const;
  void options(const GemmOptions& options) const;
};

}  // namespace lockstep::detail
