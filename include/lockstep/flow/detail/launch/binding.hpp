#pragma once

// From the user's Views to a Job.

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <lockstep/flow/arguments.hpp>
#include <lockstep/flow/detail/launch/job.hpp>
#include <lockstep/flow/detail/transform_checks.hpp>

namespace lockstep::detail {

template <class Argument>
Operand operand_of(const Argument& argument) {
  const auto& view = view_of(argument);
  Operand operand{is_stencil<Argument>     ? Operand::Kind::stencil
                  : is_reduction<Argument> ? Operand::Kind::reduction
                                           : Operand::Kind::elements,
                  view.data(), sizeof(*view.data())};
  if constexpr (!is_reduction<Argument>) {
    for (int d = 0; d < count_dimensions(view); ++d) {
      operand.extents[d] = extent_in(view, d);
      operand.strides[d] = stride_in(view, d);
    }
  }
  return operand;
}

/// The shape of a transform, and the order in which to go through it.
template <int Rank>
class Binding {
 public:
  explicit Binding(const Operand& model)
      : extents_(model.extents), backwards_(model.strides[Rank - 1] < model.strides[0]) {}

  [[nodiscard]] Grid<Rank> grid() const {
    const std::array<Index, 3> numbers{extents_[1] * extents_[2], extents_[2], 1};
    return {in_order(extents_), {in_order(numbers)}, extents_[0] * numbers[0], backwards_};
  }

  /// A reduction gets its memory later.
  template <class Argument>
  [[nodiscard]] auto field(const Argument& argument) const {
    using View = ViewOf<Argument>;
    using T = typename View::value_type;
    constexpr bool dense =
        Rank == 1 && !std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>;
    const Operand operand = operand_of(argument);
    Field<T, Rank, dense> result{view_of(argument).data(), {in_order(operand.strides)}};
    if constexpr (is_stencil<Argument>) {
      std::array<Index, 3> before{};
      std::array<Index, 3> after{};
      for (int d = 0; d < Rank; ++d) {
        before[d] = (operand.extents[d] - extents_[d]) / 2;
        after[d] = operand.extents[d] - extents_[d] - before[d];
      }
      if (result.data != nullptr) result.data += result.strides.offset(in_order(before));
      return StencilField<T, Rank, dense>{
          result,           backwards_,         by_index(operand.strides),
          by_index(before), by_index(extents_), by_index(after)};
    } else {
      return result;
    }
  }

 private:
  static Point<Rank> by_index(const std::array<Index, 3>& values) {
    Point<Rank> result;
    std::copy_n(values.begin(), Rank, result.data());
    return result;
  }

  [[nodiscard]] Point<Rank> in_order(const std::array<Index, 3>& values) const {
    Point<Rank> result;
    for (int d = 0; d < Rank; ++d) result[d] = values[backwards_ ? Rank - 1 - d : d];
    return result;
  }

  std::array<Index, 3> extents_;
  bool backwards_;
};

template <class T>
inline constexpr bool is_element_type =
    std::is_integral_v<T> || std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class Space, int Rank, class... Arguments>
constexpr void check_types() {
  static_assert((ViewLike<Arguments> || ...),
                "lockstep::transform: an input or output must be a View, to give the shape");
  static_assert(Rank >= 1 && Rank <= 3 &&
                    ((is_reduction<Arguments> || has_rank<ViewOf<Arguments>, Rank>) && ...),
                "lockstep::transform: inputs and outputs must be Views of one rank, from 1 to 3");
  static_assert((is_element_type<typename ViewOf<Arguments>::non_const_value_type> && ...),
                "lockstep::transform: the Views must be of float, double or integers");
  static_assert((can_access<Space, ViewOf<Arguments>> && ...),
                "lockstep::transform: the execution space must be able to access every View");
}

template <class Space, int Rank, class Kernel, class... In, class... Out>
auto bind_job(std::string_view label, const Kernel& kernel, const Inputs<In...>& in,
              const Outputs<Out...>& out) {
  check_types<Space, Rank, In..., Out...>();
  const auto operands = [](const auto&... each) {
    (require_rank<(is_reduction<std::remove_cvref_t<decltype(each)>> ? 0 : Rank)>(view_of(each)),
     ...);
    return std::array<Operand, sizeof...(each)>{operand_of(each)...};
  };
  const auto read = std::apply(operands, in.items);
  const auto written = std::apply(operands, out.items);
  const Binding<Rank> binding(check_transform(label, Rank, read, written));

  const auto fields = [&](const auto&... each) { return tuple_of(binding.field(each)...); };
  auto inputs = std::apply(fields, in.items);
  auto outputs = std::apply(fields, out.items);
  return Job<Kernel, Rank, decltype(inputs), decltype(outputs)>{kernel, binding.grid(), inputs,
                                                                outputs};
}

/// Checks the arguments, throws Error if they are wrong, and returns use(job). If only DynRankViews
/// give the shape, that is compiled for each rank.
template <class Space, class Kernel, class... In, class... Out, class Use>
auto with_job(std::string_view label, const Kernel& kernel, const Inputs<In...>& in,
              const Outputs<Out...>& out, const Use& use) {
  constexpr int rank = std::max({0, rank_of<ViewOf<In>>..., rank_of<ViewOf<Out>>...});
  if constexpr (rank == 0 && ((has_dynamic_rank<In> || ...) || (has_dynamic_rank<Out> || ...))) {
    static_assert(!(is_stencil<In> || ...),
                  "lockstep::transform: beside a stencil, one View must have a static rank");
    const auto most_dimensions = [](const auto&... each) {
      return std::max({0, count_dimensions(view_of(each))...});
    };
    const int dimensions = std::apply(most_dimensions, std::tuple_cat(in.items, out.items));
    if (dimensions >= 3) return use(bind_job<Space, 3>(label, kernel, in, out));
    if (dimensions == 2) return use(bind_job<Space, 2>(label, kernel, in, out));
  }
  return use(bind_job<Space, std::max(rank, 1)>(label, kernel, in, out));
}

}  // namespace lockstep::detail
