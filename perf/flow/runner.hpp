#pragma once

// Runs a flow workload's variants with Kokkos.

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <lockstep/flow/transform.hpp>

#include "devices/spaces.hpp"
#include "flow/problem.hpp"

namespace lockstep::perf {

/// A run that keeps its tables alive.
template <class Tables>
FlowRun keeping(const Tables& tables, const FlowRun& run) {
  return [tables, run](const std::string& variant) { run(variant); };
}

/// The Views of a workload. `Plain` gives their numbers and the type of the first.
template <class Space, class Plain>
struct FlowViews {
  template <class T>
  using Column = Kokkos::View<T*, typename Space::memory_space, Kokkos::MemoryUnmanaged>;
  using First = std::conditional_t<Plain::first_input_is_int, int, double>;

  Column<const First> first;
  Kokkos::Array<Column<const double>, Plain::inputs> in;
  Kokkos::Array<Column<double>, Plain::outputs> out;

  explicit FlowViews(const FlowMemory& memory)
      : first(reinterpret_cast<const First*>(memory.inputs), memory.elements) {
    const Index n = memory.elements;
    for (int i = 0; i < Plain::inputs; ++i) in[i] = Column<const double>(memory.inputs + i * n, n);
    for (int o = 0; o < Plain::outputs; ++o) out[o] = Column<double>(memory.outputs + o * n, n);
  }

  template <class Strategy, class Kernel>
  void transform(const std::string& label, const Space& space, Strategy strategy,
                 const Kernel& kernel) const {
    [&]<std::size_t... I, std::size_t... O>(std::index_sequence<I...>, std::index_sequence<O...>) {
      lockstep::transform(label, space, strategy, kernel, inputs(first, in[I + 1]...),
                          outputs(out[O]...));
    }(std::make_index_sequence<Plain::inputs - 1>{}, std::make_index_sequence<Plain::outputs>{});
  }
};

/// The peer: an ordinary Kokkos kernel with if and else, compiled with the same flags.
template <class Space, class Plain>
struct PlainLoop {
  FlowViews<Space, Plain> views;
  Plain plain;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index i) const {
    double in[Plain::inputs];
    double out[Plain::outputs];
    in[0] = views.first(i);
    LOCKSTEP_UNROLL
    for (int j = 1; j < Plain::inputs; ++j) in[j] = views.in[j](i);
    plain(in, out, i);
    LOCKSTEP_UNROLL
    for (int o = 0; o < Plain::outputs; ++o) views.out[o](i) = out[o];
  }
};

template <class Space, class Plain>
void run_plain(const Space& space, const FlowViews<Space, Plain>& views, const Plain& plain) {
  Kokkos::parallel_for("plain", range(space, static_cast<Index>(views.first.size())),
                       PlainLoop<Space, Plain>{views, plain});
}

/// The variants that every workload has.
template <class Space, class Kernel, class Plain>
FlowRun usual_variants(const Space& space, const FlowMemory& memory, const Kernel& kernel,
                       const Plain& plain) {
  const FlowViews<Space, Plain> views(memory);
  return [=, label = memory.label](const std::string& variant) {
    if (variant == "plain") {
      run_plain(space, views, plain);
    } else if (variant == "branching") {
      views.transform(label, space, branching, kernel);
    } else if (variant == "flattened") {
      views.transform(label, space, flattened, kernel);
    } else if (variant == "skipping") {
      views.transform(label, space, skipping, kernel);
    } else if (variant == "regrouped") {
      views.transform(label, space, regrouped, kernel);
    } else {
      views.transform(label, space, autotuned, kernel);
    }
    wait_for(space);
  };
}

/// For a kernel that is the same on every execution space.
template <class Kernel, class Plain>
FlowRun usual_variants(const FlowMemory& memory, const Kernel& kernel, const Plain& plain) {
  return on_space(memory.on_gpu,
                  [&](auto space) { return usual_variants(space, memory, kernel, plain); });
}

}  // namespace lockstep::perf
