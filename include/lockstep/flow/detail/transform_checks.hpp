#pragma once

#include <array>
#include <span>
#include <string_view>

#include <lockstep/core/detail/overlap.hpp>

namespace lockstep::detail {

/// An input or output of a transform, without its type.
struct Operand {
  enum class Kind { elements, stencil, reduction };

  Kind kind;
  const void* data;
  Index element_bytes;
  std::array<Index, 3> extents{1, 1, 1};
  std::array<Index, 3> strides{};
};

/// The operand that gives the transform its shape. It throws Error if the others do not fit that
/// shape, or if the order of the elements could change the result.
const Operand& check_transform(std::string_view label, int rank, std::span<const Operand> inputs,
                               std::span<const Operand> outputs);

}  // namespace lockstep::detail
