#pragma once

// Runs a classic workload's variants on an execution space. Their kernels are functors: under nvcc
// a CPU calls a KOKKOS_LAMBDA through a pointer, which would tilt the comparison.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include "classics/classic.hpp"
#include "devices/spaces.hpp"
#include "workloads/time_variants.hpp"

namespace lockstep::perf {

struct Benchmark {
  double work;
  std::string unit;
  Cost cost;
  std::function<void()> before_turn = {};
  std::function<void()> before_run = {};
  std::function<void(const std::string& variant)> run;  ///< it need not wait
  std::function<Verdict()> check;
};

/// So that nothing that an earlier variant wrote can pass for a result. Numbers become NaN or -1.
template <class Space, class View>
void spoil(const Space& space, const View& view) {
  using Bytes = Kokkos::View<std::uint8_t*, typename View::memory_space, Kokkos::MemoryUnmanaged>;
  const Bytes bytes(reinterpret_cast<std::uint8_t*>(view.data()),
                    view.size() * sizeof *view.data());
  Kokkos::deep_copy(space, bytes, static_cast<std::uint8_t>(not_a_number_byte));
}

/// The variant `copy`, which reads and writes as many bytes in all as the workload does.
template <class Space>
class Copy {
 public:
  Copy(const Space& space, const Cost& cost)
      : words_(static_cast<Index>((cost.input_bytes + cost.output_bytes) / 16)),
        from_(to_view(space, tabulated<std::uint64_t>(words_, word))),
        to_(new_array<std::uint64_t>(space, words_)) {}

  void reset(const Space& space) const { spoil(space, to_); }

  /// Kokkos's own copy may leave a CPU's threads idle.
  void run(const Space& space) const {
    if constexpr (runs_on_host<Space>) {
      const Index threads = space.concurrency();
      const auto copy_part = [n = words_, threads, from = from_.data(), to = to_.data()](Index t) {
        std::copy(from + n * t / threads, from + n * (t + 1) / threads, to + n * t / threads);
      };
      Kokkos::parallel_for("copy", range(space, threads), copy_part);
    } else {
      Kokkos::deep_copy(space, to_, from_);
    }
  }

  [[nodiscard]] Verdict check(const Space& space) const {
    const std::vector<std::uint64_t> copied = to_vector(space, to_);
    return all_right(words_, [&](Index i) { return copied[i] == word(i); });
  }

 private:
  static std::uint64_t word(Index i) { return random_bits(0, i); }

  Index words_;
  Array<std::uint64_t, Space> from_;
  Array<std::uint64_t, Space> to_;
};

template <class Space>
Comparison run_benchmark(const Space& space, const Setup& setup, const Benchmark& benchmark) {
  const Copy<Space> copy(space,
                         std::ranges::count(setup.variants, "copy") > 0 ? benchmark.cost : Cost{});
  bool is_copy = false;
  const auto before_turn = [&](const std::string& variant) {
    is_copy = variant == "copy";
    if (is_copy) copy.reset(space);
    if (!is_copy && benchmark.before_turn) benchmark.before_turn();
    space.fence();
  };
  const auto before_run = [&] {
    if (benchmark.before_run) benchmark.before_run();
    space.fence();
  };
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    is_copy ? copy.run(space) : benchmark.run(variant);
    wait_for(space);
    return {is_copy ? "memcpy" : Space::name()};
  };
  const auto check = [&](const ExecutionInfo&) {
    return is_copy ? copy.check(space) : benchmark.check();
  };
  Comparison comparison{};
  comparison.work = benchmark.work;
  comparison.unit = benchmark.unit;
  comparison.cost = benchmark.cost;
  comparison.results = time_variants(setup, {before_turn, before_run, run, check, 0.5});
  return comparison;
}

/// A classic's `run`, from a function of the execution space and the setup.
template <class Run>
auto on_device_space(const Run& run) {
  return [=](const Setup& setup) {
    return on_space(setup.device.info().is_gpu, [&](auto space) { return run(space, setup); });
  };
}

}  // namespace lockstep::perf
