#pragma once

// The Kokkos kernels behind lockstep::transform.

#include <cfenv>
#include <cstddef>
#include <utility>

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/streams.hpp>

namespace lockstep::detail {

template <class Functor, class Real, std::size_t Inputs, std::size_t Outputs>
struct Transform {
  Functor functor;
  Kokkos::Array<Stream<const Real>, Inputs> inputs;
  Kokkos::Array<Stream<Real>, Outputs> outputs;

  LOCKSTEP_INLINE void run_branching(Index i) const {
    apply(
        Flow<Strategy::branching>{}, [=](Stream<const Real> in) { return in.data[i * in.stride]; },
        [=](Stream<Real> out, auto value) { out.data[i * out.stride] = static_cast<Real>(value); },
        std::make_index_sequence<Inputs>{});
  }

  /// The `count` elements from i on, in lanes.
  template <int Width>
  LOCKSTEP_INLINE void run_flattened(Index i, int count) const {
    using Pack = Lanes<Real, Width>;
    apply(
        Flow<Strategy::in_lanes>{},
        [=](Stream<const Real> in) {
          return Pack::load(in.data + i * in.stride, in.stride, count);
        },
        [=](Stream<Real> out, Pack value) {
          value.store(out.data + i * out.stride, out.stride, count);
        },
        std::make_index_sequence<Inputs>{});
  }

  template <class AnyFlow, class Load, class Store, std::size_t... I>
  LOCKSTEP_INLINE void apply(AnyFlow flow, const Load& load, const Store& store,
                             std::index_sequence<I...> /*inputs*/) const {
    const auto result = functor(flow, load(inputs[I])...);
    using Result = std::remove_const_t<decltype(result)>;
    if constexpr (is_array<Result>) {
      static_assert(Result::size() == Outputs,
                    "lockstep::transform: the kernel must return one value for each output");
      LOCKSTEP_UNROLL
      for (std::size_t o = 0; o < Outputs; ++o) store(outputs[o], result[o]);
    } else {
      static_assert(Outputs == 1,
                    "lockstep::transform: for several outputs, return a Kokkos::Array");
      store(outputs[0], result);
    }
  }
};

/// One element for each index of the range.
template <Strategy How, class Work>
struct ElementKernel {
  Work work;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index i) const {
    if constexpr (How == Strategy::branching) {
      work.run_branching(i);
    } else {
      work.template run_flattened<1>(i, 1);
    }
  }
};

/// A stretch of elements for each index of the range, in SIMD lanes. It only runs on a CPU.
template <class Work, int Width>
struct SimdKernel {
  static constexpr Index stretch = 2048;

  Work work;
  Index size;

  void operator()(Index task) const {
    // Lanes also compute arms that they do not take, and those must neither trap nor leave flags.
    std::fenv_t callers;
    std::feholdexcept(&callers);
    run(task * stretch, lesser(size, (task + 1) * stretch));
    std::fesetenv(&callers);
  }

  /// Out of line, so that no arithmetic is moved across the change of environment.
  [[gnu::noinline, gnu::flatten]] void run(Index first, Index last) const {
    for (Index i = first; i < last; i += Width) {
      work.template run_flattened<Width>(i, static_cast<int>(lesser(Width, last - i)));
    }
  }
};

}  // namespace lockstep::detail
