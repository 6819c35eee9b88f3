#pragma once

// The Kokkos kernels that run the solvers of small/ on a batch, on any GPU.

#include <algorithm>
#include <bit>
#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/small/detail/batched/by_threads.hpp>
#include <lockstep/small/detail/batched/routes.hpp>
#include <lockstep/small/detail/batched/transfer.hpp>
#include <lockstep/small/detail/team.hpp>

namespace lockstep::detail::small {

/// Who works on one system. The first two have it in scratch memory, and a team in the workspace.
enum class Share { thread, lanes, team };

template <class T>
struct PackedJob {
  Job<T> job;
  Packing packing;
  Transfer<T> numbers[most_arguments];
  Transfer<int> ints;
  int matrices;  ///< that a team has at a time
  int lanes;     ///< of each of its threads
  std::byte* workspace = nullptr;

  PackedJob(const Job<T>& given, bool by_rows, int systems, int vector_length)
      : job(given),
        packing(Packing::of(given, by_rows)),
        ints(given.ints, {packing.ints, 1, 0}, systems),
        matrices(systems),
        lanes(vector_length) {
    for (int i = 0; i < most_arguments; ++i) {
      const Packing::Place& place = packing.numbers[i];
      numbers[i] = {given.numbers[i], {packing.entries, place.row_step, place.col_step}, systems};
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE Index bytes_of_team() const {
    return round_up(matrices * (Index{packing.entries} * sizeof(T) + packing.ints * sizeof(int)),
                    16);
  }

  /// Or 0 if scratch memory cannot hold it.
  [[nodiscard]] LOCKSTEP_INLINE Index bytes_of_work() const {
    const Index bytes = job.work() * Index{sizeof(T)};
    return bytes <= most_scratch_bytes ? bytes : 0;
  }
};

template <class Space, class T, Routine Which, Share Who>
struct PackedKernel : PackedJob<T> {
  static constexpr int most_threads = Who == Share::team ? 512 : 128;
  /// A team's rotations of eigenvectors run down the columns.
  static constexpr bool by_rows = Which != Routine::syev || Who != Share::team;
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<most_threads, 512 / most_threads>>;
  using Team = typename Policy::member_type;

  [[nodiscard]] LOCKSTEP_INLINE Index scratch_bytes() const {
    return Who == Share::team ? this->bytes_of_work() + 16 : this->bytes_of_team();
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Job<T>& job = this->job;
    std::byte* const scratch = &team_scratch<std::byte>(team, scratch_bytes());
    std::byte* const memory =
        Who == Share::team ? this->workspace + team.league_rank() * this->bytes_of_team() : scratch;
    T* const numbers = reinterpret_cast<T*>(memory);
    int* const ints = reinterpret_cast<int*>(numbers + this->matrices * this->packing.entries);

    for (Index first = Index{team.league_rank()} * this->matrices; first < job.count();
         first += Index{team.league_size()} * this->matrices) {
      const auto present = static_cast<int>(lesser(this->matrices, job.count() - first));
      move<true>(team, numbers, ints, first, present);
      if (const int own = Who == Share::team ? 0 : team.team_rank(); own < present) {
        const Index matrix = first + own;
        auto system = this->packing.template system_at<by_rows>(
            numbers + own * this->packing.entries, ints + own * this->packing.ints,
            job.rows_of(matrix), job.cols_of(matrix));
        if (Who == Share::team && this->bytes_of_work() > 0) {
          system.work.data = reinterpret_cast<T*>(scratch);
        }
        run_one(workers_of(team), matrix, system);
      }
      team.team_barrier();
      move<false>(team, numbers, ints, first, present);
    }
  }

 private:
  LOCKSTEP_INLINE static auto workers_of([[maybe_unused]] const Team& team) {
    if constexpr (Who == Share::thread) return Alone{};
    if constexpr (Who == Share::lanes) return VectorLanes<Team>{{}, team};
    if constexpr (Who == Share::team) return WholeTeam<Team>{team};
  }

  template <class Workers, class Packed>
  LOCKSTEP_FLAT void run_one(const Workers& workers, Index matrix, const Packed& system) const {
    const int status = run<Which>(workers, this->job.settings, system);
    if (this->job.status.data == nullptr) return;
    workers.once([&] { *this->job.status[matrix].data = status; });
  }

  template <bool Packs>
  LOCKSTEP_FLAT void move(const Team& team, T* numbers, int* ints, Index first, int present) const {
    const int threads = team.team_size() * this->lanes;
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, threads), [&](int thread) {
      LOCKSTEP_KEEP_LOOP
      for (int i = 0; i < most_arguments; ++i) {
        this->numbers[i].template move<Packs>(numbers + this->packing.numbers[i].offset, first,
                                              present, thread, threads);
      }
      this->ints.template move<Packs>(ints, first, present, thread, threads);
    });
    team.team_barrier();
  }
};

template <Routine Which, Share Who, class Space, class T>
void launch_packed(const std::string& label, const Space& space, const PackedJob<T>& packed,
                   Index teams, int threads) {
  using Kernel = PackedKernel<Space, T, Which, Who>;
  typename Kernel::Policy policy(space, static_cast<int>(teams), threads, packed.lanes);
  const auto lock = lock_team_scratch();
  const Kernel kernel{packed};
  policy.set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  launch_kernel(label, policy, kernel);
}

template <Routine Which, class Space, class T>
void launch_routine(const std::string& label, const Space& space, const Context<T>& context,
                    const Job<T>& job) {
  const Index fitting = most_scratch_bytes / PackedJob<T>(job, true, 1, 1).bytes_of_team();
  const auto teams_of = [&](Index matrices) {
    return lesser(ceil_div(job.count(), matrices), 1 << 30);
  };
  constexpr int warp = 32;
  if (fitting >= warp && !(Which == Routine::gtsv && job.numbers[1].stored.is_interleaved())) {
    const int matrices = fitting / warp >= 4 ? 4 * warp : warp;
    launch_packed<Which, Share::thread>(label, space, PackedJob<T>(job, true, matrices, 1),
                                        teams_of(matrices), matrices);
  } else if constexpr (Which == Routine::gtsv) {
    for_each_index(label, space, job.count(), TridiagonalKernel<T>{job});
  } else if (fitting >= 1) {
    const int lanes = std::clamp<int>(std::bit_floor(static_cast<unsigned>(job.cols())), 4, warp);
    const auto matrices =
        static_cast<int>(lesser(std::bit_floor(static_cast<unsigned>(fitting)), 2 * warp / lanes));
    launch_packed<Which, Share::lanes>(label, space, PackedJob<T>(job, true, matrices, lanes),
                                       teams_of(matrices), matrices);
  } else {
    const auto warps = static_cast<int>(std::clamp<Index>(ceil_div(job.cols(), warp), 1, 16));
    PackedJob<T> packed(job, PackedKernel<Space, T, Which, Share::team>::by_rows, 1, warp);
    const Index resident = lesser(space.concurrency() / (warps * warp), job.count());
    const Index teams =
        std::clamp<Index>(batched::most_workspace_bytes / packed.bytes_of_team(), 1, resident);
    const WorkspaceLease lease(nullptr, context.queue, context.allocator,
                               teams * packed.bytes_of_team());
    packed.workspace = lease.data();
    launch_packed<Which, Share::team>(label, space, packed, teams, warps);
  }
}

}  // namespace lockstep::detail::small
