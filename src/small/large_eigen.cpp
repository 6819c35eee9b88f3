// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.

#include <algorithm>
#include <vector>

#include <lockstep/dense/detail/batched/on_cpu.hpp>
#include <lockstep/small/detail/large_eigen/divide_and_conquer.hpp>
#include <lockstep/small/detail/large_eigen/reduction.hpp>

#include "cpu/isa.hpp"
#include "small/in_lanes.hpp"
#include "small/vector_thread.hpp"

namespace lockstep::detail::small {
namespace {

/// The workers of reduction.hpp.
template <class T, int VectorBytes, class Thread = VectorThread<T, VectorBytes>>
struct ReducingThread : Thread {
  using Real = typename Thread::Real;
  using Thread::width;

  /// Only over the lower triangle, in whole vectors. An entry in a block on the diagonal counts
  /// once, as its mirror image is there too, and any other entry counts twice.
  [[gnu::flatten]] static void pass(const TrailingBlock<T> block) {
    constexpr int together = VectorBytes == 64 ? 4 : 2;  // columns, as far as the registers go
    constexpr Span<together> columns{0, together};
    const int end = static_cast<int>(round_up(block.order, width));
    std::fill(block.y + block.first / width * width, block.y + end, T(0));
    for (int left = block.first / together * together; left < block.order; left += together) {
      T* const entries = block.a + Index{left} * block.pitch;
      Real of_v[together];
      Real of_w[together];
      Real of_u[together];
      Real dots[together];
      ascend(columns, [&](int c) {
        of_v[c] = block.w[left + c];
        of_w[c] = block.v[left + c];
        of_u[c] = block.u[left + c];
      });
      const auto pass_rows = [&](int i, bool counts_twice) {
        const Real own_v = load_adjacent<Real>(block.v + i);
        const Real own_w = load_adjacent<Real>(block.w + i);
        const Real own_u = load_adjacent<Real>(block.u + i);
        Real own_y = load_adjacent<Real>(block.y + i);
        ascend(columns, [&](int c) {
          T* const place = entries + Index{c} * block.pitch + i;
          const Real entry = load_adjacent<Real>(place) - own_v * of_v[c] - own_w * of_w[c];
          store_adjacent(place, entry);
          own_y += entry * of_u[c];
          if (counts_twice) dots[c] += entry * own_u;
        });
        store_adjacent(block.y + i, own_y);
      };
      const int top = left / width * width;
      pass_rows(top, false);
      for (int i = top + width; i < end; i += width) pass_rows(i, true);
      ascend(columns, [&](int c) { block.y[left + c] += Thread::total_of(dots[c]); });
    }
  }
};

template <class T, int VectorBytes>
struct EigenOnCpu {
  using Real = typename VectorThread<T, VectorBytes>::Real;
  static constexpr int width = Real::width;

  const Context<T>& context;

  [[gnu::flatten]] static void tridiagonalise(const EigenSlice<T>& slice) {
    reduce_to_tridiagonal(ReducingThread<T, VectorBytes>{}, slice.lower_triangle(0), slice.work, 0,
                          slice.work.spare[1]);
  }

  static void run(const Job<T>& job) {
    const Packing packing = Packing::of(job, false);
    std::vector<Real> lanes(packing.entries + packing.ints);
    run_in_lanes<T, VectorBytes>(job, packing, 0, job.count(),
                                 reinterpret_cast<std::byte*>(lanes.data()));
  }

  void multiply(const batched::Batch<T>& batch) const {
    for (Index i = 0; i < batch.extents.count; ++i) {
      batched::multiply_one(context, batch.slice(i, 1));
    }
  }

  template <class Step>
  [[gnu::noinline, gnu::flatten]] static void each(Index problems, int items, const Step step) {
    for (Index problem = 0; problem < problems; ++problem) {
      for (int item = 0; item < items; ++item) step(problem, item);
    }
  }

  /// The last group of lanes overlaps the one before.
  template <class Step>
  [[gnu::noinline, gnu::flatten]] static void in_lanes(Index problems, int items, const Step step) {
    for (Index problem = 0; problem < problems; ++problem) {
      for (int item = 0; item < items; item += width) step(problem, std::min(item, items - width));
    }
  }
};

}  // namespace

template <class T, int VectorBytes>
void solve_large_eigenproblem(const Context<T>& context, const EigenSlice<T>& slice,
                              bool wants_vectors) {
  divide_and_conquer(EigenOnCpu<T, VectorBytes>{context}, slice, wants_vectors);
}

#define LOCKSTEP_INSTANTIATE(T)                                              \
  template void solve_large_eigenproblem<T, cpu::LOCKSTEP_ISA.vector_bytes>( \
      const Context<T>&, const EigenSlice<T>&, bool);
LOCKSTEP_INSTANTIATE(float)
LOCKSTEP_INSTANTIATE(double)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
