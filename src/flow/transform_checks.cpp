#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/flow/detail/stray_read.hpp>
#include <lockstep/flow/detail/transform_checks.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

using Kind = Operand::Kind;

Index size_of(const Operand& operand) {
  return operand.extents[0] * operand.extents[1] * operand.extents[2];
}

Footprint footprint_of(const Operand& o) {
  return {o.data,       o.element_bytes, o.extents[0], o.strides[0],
          o.extents[1], o.strides[1],    o.extents[2], o.strides[2]};
}

class Checker {
 public:
  Checker(std::string_view label, int rank, std::span<const Operand> inputs,
          std::span<const Operand> outputs)
      : label_(label), rank_(rank), inputs_(inputs), outputs_(outputs) {}

  [[nodiscard]] const Operand& model() const {
    const auto input = std::ranges::find(inputs_, Kind::elements, &Operand::kind);
    if (input != inputs_.end()) return *input;
    return *std::ranges::find(outputs_, Kind::elements, &Operand::kind);
  }

  void check_shape(const Operand& operand) const {
    const Operand& like = model();
    if (operand.kind == Kind::elements && operand.extents != like.extents) {
      refuse(operand, formatted("has {} elements; it must have {}, like {}", shape_of(operand),
                                shape_of(like), name_of(like)));
    }
    if (operand.kind == Kind::stencil &&
        !std::ranges::equal(operand.extents, like.extents, std::greater_equal{})) {
      refuse(operand, formatted("has {} elements; a stencil must have at least {}, like {}",
                                shape_of(operand), shape_of(like), name_of(like)));
    }
    if (size_of(operand) > 0 && operand.data == nullptr) refuse(operand, "has no memory");
  }

  void check_overlaps(const Operand& output) const {
    const Footprint written = footprint_of(output);
    if (overlaps_itself(written)) {
      refuse(output, rank_ == 1 ? "has stride 0; its elements must differ"
                                : "has strides that repeat an element; its elements must differ");
    }
    for (const Operand* earlier = outputs_.data(); earlier != &output; ++earlier) {
      if (overlap(written, footprint_of(*earlier))) {
        refuse(output, "shares elements with " + name_of(*earlier) + "; they must be disjoint");
      }
    }
    // A reduction is written after all elements have been read.
    if (output.kind == Kind::reduction) return;
    for (const Operand& input : inputs_) {
      const bool in_place = size_of(output) == 1 || written == footprint_of(input);
      if (input.kind == Kind::elements && in_place) continue;
      if (!overlap(written, footprint_of(input))) continue;
      refuse(output,
             input.kind == Kind::stencil
                 ? "overlaps " + name_of(input) + ", a stencil; they must be disjoint"
                 : "partly overlaps " + name_of(input) + "; they must be the same or disjoint");
    }
  }

 private:
  [[nodiscard]] std::string name_of(const Operand& operand) const {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (&inputs_[i] == &operand) return formatted("input {}", i + 1);
    }
    return formatted("output {}", &operand - outputs_.data() + 1);
  }

  [[nodiscard]] std::string shape_of(const Operand& operand) const {
    return formatted("{}", joined(std::span(operand.extents).first(rank_), " x "));
  }

  [[noreturn]] void refuse(const Operand& operand, const std::string& cause) const {
    throw Error(formatted("lockstep::transform \"{}\": {} {}", label_, name_of(operand), cause));
  }

  std::string_view label_;
  int rank_;
  std::span<const Operand> inputs_;
  std::span<const Operand> outputs_;
};

}  // namespace

const Operand& check_transform(std::string_view label, int rank, std::span<const Operand> inputs,
                               std::span<const Operand> outputs) {
  const Checker checker(label, rank, inputs, outputs);
  for (const Operand& input : inputs) checker.check_shape(input);
  for (const Operand& output : outputs) checker.check_shape(output);
  for (const Operand& output : outputs) checker.check_overlaps(output);
  return checker.model();
}

void refuse_stray_read(std::string_view label, int rank, StrayRead read) {
  std::string offsets;
  for (int d = 0; d < rank; ++d) {
    offsets += formatted("{}{}", d > 0 ? ", " : "", read.offset(d, rank));
  }
  throw Error(
      formatted("lockstep::transform(\"{}\"): the offset ({}) leaves a stencil's View, whose "
                "halo is too narrow for it",
                label, offsets));
}

}  // namespace lockstep::detail
