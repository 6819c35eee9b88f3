#pragma once

// A stencil's read that has left its View.

#include <cstdint>
#include <string_view>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

/// The offsets share a word, which keeps them cheap to carry through a kernel. Zero is no read.
struct StrayRead {
  std::uint64_t word = 0;

  LOCKSTEP_INLINE void set_offset(int d, int rank, Index offset) {
    const int bits = 63 / rank;
    const Index most = (Index{1} << (bits - 1)) - 1;
    const Index shown = offset < -most ? -most : lesser(offset, most);
    word |= static_cast<std::uint64_t>(shown) << (64 - bits) >> (d * bits);
  }

  [[nodiscard]] LOCKSTEP_INLINE Index offset(int d, int rank) const {
    const int bits = 63 / rank;
    return static_cast<Index>(word << (d * bits)) >> (64 - bits);
  }
};

/// Throws Error.
[[noreturn]] void refuse_stray_read(std::string_view label, int rank, StrayRead read);

}  // namespace lockstep::detail
