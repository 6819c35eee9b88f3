#pragma once

// The large eigensolver on any GPU. A team reduces each matrix, and every other step is one kernel
// for the whole slice.

#include <algorithm>
#include <bit>
#include <string>

#include <lockstep/dense/detail/batched/launch.hpp>
#include <lockstep/small/detail/batched/kernels.hpp>
#include <lockstep/small/detail/large_eigen/divide_and_conquer.hpp>
#include <lockstep/small/detail/large_eigen/reduction.hpp>

namespace lockstep::detail::small {

inline constexpr int lanes_of_warp = 32;

/// The workers of reduction.hpp. Each thread of the team is a warp.
template <class Team, class T>
struct ReducingTeam : WholeTeam<Team> {
  T* partial_sums;  ///< one for each lane of the team

  /// Each warp forms it for itself, which saves a barrier.
  LOCKSTEP_FLAT T sum(Span<0> span, const T* x, const T* y) const {
    T total = 0;
    if (span.begin >= span.end) return total;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(this->team, span.begin, span.end),
        [&](int i, T& own) { own += x[i] * y[i]; }, total);
    return total;
  }

  /// A lane takes a row, so that nothing is summed across a warp. Once there are fewer rows than
  /// lanes, several lanes share the columns of each.
  LOCKSTEP_FLAT void pass(const TrailingBlock<T>& block) const {
    const int top = block.first / 4 * 4;  // a whole sector of memory
    const int rows = block.order - top;
    const int parts = this->team.team_size() * lanes_of_warp / rows;
    if (parts <= 1) {
      this->each(Span<0>{top, block.order}, [&](int i) { block.y[i] = pass_row(block, i, 0, 1); });
    } else {
      this->each(Span<0>{0, parts * rows}, [&](int lane) {
        partial_sums[lane] = pass_row(block, top + lane % rows, lane / rows, parts);
      });
      this->sync();
      this->each(Span<0>{0, rows}, [&](int i) {
        T total = 0;
        for (int part = 0; part < parts; ++part) total += partial_sums[part * rows + i];
        block.y[top + i] = total;
      });
    }
    this->sync();
  }

 private:
  LOCKSTEP_FLAT static T pass_row(const TrailingBlock<T>& block, int i, int part, int parts) {
    constexpr int ahead = 8;  // loads in flight
    const T v = block.v[i];
    const T w = block.w[i];
    T* const row = block.a + i;
    T total = 0;
    LOCKSTEP_KEEP_LOOP
    for (int first = block.first + part * ahead; first < block.order; first += parts * ahead) {
      const Span<ahead> run{0, block.order - first};
      T entries[ahead];
      ascend(run, [&](int e) { entries[e] = row[(first + e) * block.pitch]; });
      ascend(run, [&](int e) {
        const int j = first + e;
        const T entry = entries[e] - v * block.w[j] - w * block.v[j];
        row[j * block.pitch] = entry;
        total += entry * block.u[j];
      });
    }
    return total;
  }
};

/// `InScratch` says whether the vectors of the trailing block are.
template <class Space, class T, bool InScratch>
struct TridiagonalisingKernel {
  static constexpr int most_lanes = 1024;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<most_lanes, 1>>;
  using Team = typename Policy::member_type;

  EigenSlice<T> slice;
  int lanes;

  [[nodiscard]] LOCKSTEP_INLINE Index scratch_bytes() const {
    return (lanes + (InScratch ? TrailingBlock<T>::vectors * slice.work.pitch : 0)) * sizeof(T);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index matrix = team.league_rank();
    T* const scratch = &team_scratch<T>(team, scratch_bytes());
    T* const room =
        InScratch ? scratch + lanes : slice.work.spare[1] + matrix * slice.work.square();
    reduce_to_tridiagonal(ReducingTeam<Team, T>{{team}, scratch}, slice.lower_triangle(matrix),
                          slice.work, matrix, room);
  }
};

template <class Step>
struct ItemKernel {
  Step step;
  int items;

  KOKKOS_FUNCTION void operator()(Index task) const {
    step(task / items, static_cast<int>(task % items));
  }
};

template <class Space, class T>
struct EigenOnGpu {
  using Real = T;

  const std::string& label;
  const Space& space;
  const Context<T>& context;

  void tridiagonalise(const EigenSlice<T>& slice) const {
    using Kernel = TridiagonalisingKernel<Space, T, true>;
    // Two or three for each row.
    const int lanes = std::clamp<int>(std::bit_floor(unsigned(slice.work.order) * 3),
                                      2 * lanes_of_warp, Kernel::most_lanes);
    const auto launch = [&]<class Chosen>(const Chosen& kernel) {
      typename Chosen::Policy policy(space, static_cast<int>(slice.work.count),
                                     lanes / lanes_of_warp, lanes_of_warp);
      const auto lock = lock_team_scratch();
      policy.set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
      launch_kernel(label, policy, kernel);
    };
    const Kernel kernel{slice, lanes};
    if (kernel.scratch_bytes() <= most_scratch_bytes) return launch(kernel);
    launch(TridiagonalisingKernel<Space, T, false>{slice, lanes});
  }

  void run(const Job<T>& job) const { launch_routine<Routine::syev>(label, space, context, job); }

  void multiply(const batched::Batch<T>& batch) const {
    const BatchKernels<T>& kernels = context.backend->batch;
    if (kernels.multiply == nullptr) return batched::launch_portable(space, batch, {});
    kernels.multiply(context.queue, batch.oriented());
  }

  template <class Step>
  void each(Index problems, int items, const Step& step) const {
    for_each_index(label, space, problems * items, ItemKernel<Step>{step, items});
  }
  template <class Step>
  void in_lanes(Index problems, int items, const Step& step) const {
    each(problems, items, step);
  }
};

template <class Space, class T>
void solve_large_eigenproblems(const std::string& label, const Space& space,
                               const Context<T>& context, const Job<T>& job) {
  const auto arrays_for = [&](std::byte* memory, Index count) {
    return EigenWorkspace<T>(memory, count, job.rows());
  };
  const Index most =
      std::max<Index>(batched::most_workspace_bytes / arrays_for(nullptr, 1).bytes, 1);
  const Index each = ceil_div(job.count(), ceil_div(job.count(), most));
  const WorkspaceLease lease(nullptr, context.queue, context.allocator,
                             arrays_for(nullptr, each).bytes);
  for (Index first = 0; first < job.count(); first += each) {
    const EigenSlice<T> slice(job, first,
                              arrays_for(lease.data(), lesser(each, job.count() - first)));
    divide_and_conquer(EigenOnGpu<Space, T>{label, space, context}, slice,
                       job.settings.wants_vectors);
  }
}

}  // namespace lockstep::detail::small
