#pragma once

#include <cstdint>

#include "cpu/kernels.hpp"
#include "multiply.hpp"

namespace lockstep::cpu::batched {

/// Fetches one operand of a later product, in order and a little at each step of this one. The
/// hardware cannot follow the order of the tiles, and a burst of requests stalls the arithmetic.
class Prefetcher {
 public:
  /// A band that has `rows` of the product's `all_rows` fetches as large a part, in `steps` steps.
  struct Share {
    Index first_row;
    Index rows;
    Index all_rows;
    Index steps;
  };

  template <class T>
  LOCKSTEP_INLINE Prefetcher(const Stack<T>& stack, Index rows, Index cols, const Share& share)
      : matrix_bytes_(stack.steps.matrix * Index{sizeof(T)}),
        start_(reinterpret_cast<std::uintptr_t>(stack.data)) {
    constexpr Index least_lead = 2048;  // in bytes
    const Index span = 1 + (rows - 1) * stack.steps.row + (cols - 1) * stack.steps.col;
    if (share.steps == 0 || span <= 0 || span > 2 * rows * cols) return;  // mostly gaps
    const Index bytes = span * Index{sizeof(T)};
    start_ += least_lead / bytes * matrix_bytes_ + bytes * share.first_row / share.all_rows;
    pace_ = detail::lesser(detail::ceil_div(bytes * share.rows, share.all_rows * share.steps),
                           line_bytes);
  }

  LOCKSTEP_INLINE void begin_product() { at_ = start_ += matrix_bytes_; }
  LOCKSTEP_INLINE void step() {
    prefetch_to_l2(reinterpret_cast<const void*>(at_));  // NOLINT(*-int-to-ptr): it need not exist
    at_ += pace_;
  }

 private:
  Index matrix_bytes_;
  std::uintptr_t start_;
  std::uintptr_t at_ = 0;
  Index pace_ = 0;
};

}  // namespace lockstep::cpu::batched
