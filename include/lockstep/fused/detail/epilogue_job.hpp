#pragma once

// An epilogue is a transform of C in place, whose elements the engines visit in their own order.

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/control/for_method.hpp>
#include <lockstep/flow/detail/launch/binding.hpp>
#include <lockstep/flow/detail/launch/in_order.hpp>
#include <lockstep/flow/strategies.hpp>
#include <lockstep/fused/detail/epilogue_arguments.hpp>

namespace lockstep::detail {

/// One entry of C that is still in a register. Of a job's fields, only C's are not const.
template <class T>
struct HeldEntry : Row<2, 1> {
  T& value;

  template <class Number, class U>
  [[nodiscard]] LOCKSTEP_FLAT Number read(const Field<U, 2, false>& field) const {
    if constexpr (std::is_const_v<U>) {
      return Row<2, 1>::read<Number>(field);
    } else {
      return Number(value);
    }
  }

  template <class Number>
  LOCKSTEP_FLAT void write(const Field<T, 2, false>& /*c*/, Number number) const {
    value = static_cast<T>(lane_of(number, 0));
  }
};

template <class Control, class AnyJob>
struct EpilogueJob {
  AnyJob job;

  /// For a GPU engine.
  template <class T>
  LOCKSTEP_FLAT T operator()(T value, Index row, Index col) const {
    Control control;
    control.begin();
    const bool by_rows = job.grid.backwards;
    job.run(control, HeldEntry<T>{{{{by_rows ? col : row, by_rows ? row : col}}}, value});
    return value;
  }

  /// For a CPU engine.
  static void finish_patch(const void* self, const Patch& patch) {
    const AnyJob& job = static_cast<const EpilogueJob*>(self)->job;
    const auto [at, line, length, lines] = job.grid.backwards ? patch.transposed() : patch;
    const Index pitch = job.grid.extents[0];
    [[maybe_unused]] const ScopeFor<typename Control::Number> scope;
    for (Index l = line; l < line + lines; ++l) {
      run_stretch<Control>(job, l * pitch + at, l * pitch + at + length);
    }
  }

  /// For all of C, after a product that could not apply it.
  template <class Space>
  void sweep(const Space& space) const {
    static const std::string label = "Lockstep::gemm::epilogue";
    run_in_order<Control>(label, space, job);
    if constexpr (runs_on_host<Space>) wait_for(space);
  }
};

/// Puts the axis along which C is adjacent first.
struct MemoryOrder {
  bool by_rows;

  [[nodiscard]] Point<2> point(Index of_rows, Index of_cols) const {
    return by_rows ? Point<2>{{of_cols, of_rows}} : Point<2>{{of_rows, of_cols}};
  }
  template <class T>
  [[nodiscard]] Field<T, 2, false> field(const Matrix<T>& matrix) const {
    return {matrix.data, {point(matrix.strides.row, matrix.strides.col)}};
  }
};

template <class T, class Arguments, std::size_t... I>
auto epilogue_inputs(MemoryOrder order, const Matrix<T>& c, const Arguments& arguments,
                     std::index_sequence<I...> /*numbers*/) {
  return tuple_of(order.field(c),
                  order.field(checked_matrix(std::get<I>(arguments), I + 1, c.footprint()))...);
}

/// Checks the arguments, and throws Error if they are wrong.
template <class Space, Method How, bool Exact, class Kernel, class... Arguments, class T>
auto bind_epilogue(const FlowEpilogue<How, Exact, Kernel, Arguments...>& epilogue,
                   const Matrix<T>& c) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "lockstep::gemm: an epilogue needs matrices of float or double");
  static_assert((is_element_type<typename Arguments::non_const_value_type> && ...),
                "lockstep::epilogue: the arguments must be of float, double or integers");
  static_assert((can_access<Space, Arguments> && ...),
                "lockstep::gemm: the execution space must be able to access the epilogue's Views");

  const MemoryOrder order{c.rows == 1 || (c.cols > 1 && c.strides.col < c.strides.row)};
  auto inputs =
      epilogue_inputs(order, c, epilogue.arguments, std::index_sequence_for<Arguments...>{});
  auto outputs = tuple_of(order.field(c));
  const Grid<2> grid{
      order.point(c.rows, c.cols), {order.point(c.cols, 1)}, c.rows * c.cols, order.by_rows};

  using Bound = Job<Kernel, 2, decltype(inputs), decltype(outputs)>;
  using Traits = MethodTraits<How, Exact ? Rounding::exact : Rounding::contracted,
                              runs_on_host<Space>, typename Bound::Widest, Purpose::transform>;
  // A GPU's masks would take shared memory from the product, so its threads jump over their arms.
  using Unmasked = Lanes<typename Bound::Widest, typename Traits::Group::Unmasked>;
  using Control =
      std::conditional_t<!runs_on_host<Space> && How == Method::flattened,
                         Flattening<Unmasked, Blending::reduced>, typename Traits::Control>;
  return EpilogueJob<Control, Bound>{{epilogue.kernel, grid, inputs, outputs}};
}

}  // namespace lockstep::detail
