#pragma once

#include <lockstep/dense/detail/level3/gemm_call.hpp>

#include "core/argument_checks.hpp"

namespace lockstep::detail {

/// With the checks that dense routines add.
class Checks : public ArgumentChecks {
 public:
  using ArgumentChecks::ArgumentChecks;
  Checks(const char* routine, const GemmOptions& wishes) : ArgumentChecks(routine) {
    options(wishes);
  }

  [[nodiscard]] bool is_left(const char* side) const { return choice("side", side, "LR") == 0; }
  [[nodiscard]] bool is_lower(const char* uplo) const { return choice("uplo", uplo, "LU") == 0; }
  [[nodiscard]] Op op(const char* argument, const char* text) const {
    return static_cast<Op>(choice(argument, text, "NTC"));
  }

  /// That the extents fit each other.
  Shape product(Op op_a, Op op_b, const Footprint& a, const Footprint& b,  // NOLINT(*-nodiscard)
                const Footprint& c) const;

  /// All the checks of a product, or of a batch of them, but for its options.
  [[nodiscard]] CheckedGemm gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                                 const Footprint& b, const Footprint& c) const;
  /// That `other` is a batch of as many matrices as `like`.
  void batch(const Named& other, const Named& like, const char* alternative = "") const;
  void square(const Footprint& a, const char* name = "A") const;
  /// That a square matrix of this order can multiply `other` from that side.
  void beside(bool from_left, const Named& other, Index order, const char* name = "A") const;
  void alike(const Named& other, const Named& like) const;
  void options(const GemmOptions& options) const;
};

}  // namespace lockstep::detail
