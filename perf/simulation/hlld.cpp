// The fluxes along x of many mesh blocks. A team takes a row of cells, reconstructs their faces in
// its scratch memory, and solves those. Half of the cells are in blocks of 16^3, and half in 32^3.

#include "simulation/hlld.hpp"

#include <lockstep/flow/for_lanes.hpp>

#include "simulation/ported.hpp"

namespace lockstep::perf {
namespace mhd {

constexpr int ghosts = 2;
constexpr int variables = 7;  // and then bx, which belongs to a cell's lower face

/// Stands for a strategy in the original.
struct NoStrategy {};

template <class Space>
using Blocks = Kokkos::View<double*****, Kokkos::LayoutRight, Space>;

template <class Real>
KOKKOS_INLINE_FUNCTION Side<Real> side_of(const Real (&q)[variables], Real bx) {
  return {{q[0], q[1], q[2], q[3], q[4], q[5], q[6]}, bx};
}

template <class Space, class Strategy>
struct Kernel {
  static constexpr bool is_port = !std::is_same_v<Strategy, NoStrategy>;
  using Code = std::conditional_t<is_port, Port, Original>;
  template <class View>
  using Own = std::conditional_t<is_port, LaneView<View>, View>;
  using Team = typename Kokkos::TeamPolicy<Space>::member_type;
  using Faces = Kokkos::View<double**, Kokkos::LayoutRight, typename Space::scratch_memory_space,
                             Kokkos::MemoryUnmanaged>;

  Own<Blocks<Space>> q, fluxes;
  int side;

  template <class Body>
  KOKKOS_FUNCTION static void inner_loop(const Team& team, int begin, int end, const Body& body) {
    if constexpr (is_port) for_lanes(team, begin, end, Strategy{}, body);
    if constexpr (!is_port) Kokkos::parallel_for(Kokkos::TeamVectorRange(team, begin, end), body);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int block = team.league_rank() / (side * side);
    const int k = team.league_rank() / side % side;
    const int j = team.league_rank() % side;
    const Own<Faces> left = Faces(team.team_scratch(0), variables, side + 2 * ghosts);
    const Own<Faces> right = Faces(team.team_scratch(0), variables, side + 2 * ghosts);

    inner_loop(team, ghosts - 1, ghosts + side + 1, [&](auto i) {
      using Real = Like<decltype(i), double>;
      for (int n = 0; n < variables; ++n) {
        const Real own = q(block, n, k, j, i);
        const Real slope = Code::template half_slope<Real>(own - q(block, n, k, j, i - 1),
                                                           q(block, n, k, j, i + 1) - own);
        left(n, i + 1) = own + slope;
        right(n, i) = own - slope;
      }
    });
    team.team_barrier();

    inner_loop(team, ghosts, ghosts + side + 1, [&](auto i) {
      using Real = Like<decltype(i), double>;
      const Real bx = q(block, variables, k, j, i);
      Real l[variables];
      Real r[variables];
      LOCKSTEP_UNROLL
      for (int n = 0; n < variables; ++n) {
        l[n] = left(n, i);
        r[n] = right(n, i);
      }
      const Conserved<Real> f = Code::hlld(side_of(l, bx), side_of(r, bx));
      const Real all[] = {f.rho, f.mx, f.my, f.mz, f.energy, f.by, f.bz};
      LOCKSTEP_UNROLL
      for (int n = 0; n < variables; ++n) fluxes(block, n, k, j, i) = all[n];
    });
  }
};

/// Blocks of one size, with ghost cells along x.
template <class Space>
class Mesh {
 public:
  Mesh(const Space& space, bool is_shuffled, int side, Index cells)
      : side_(side),
        blocks_(static_cast<int>(ceil_div(cells, Index{side} * side * side))),
        values_(tabulated<double>(rows() * row() * (variables + 1),
                                  [&](Index place) { return value_at(is_shuffled, place); })),
        q_(to_view(space, values_)),
        fluxes_(new_array<double>(space, rows() * row() * variables)) {}

  [[nodiscard]] double faces() const { return static_cast<double>(rows() * (side_ + 1)); }
  void reset(const Space& space) const { spoil(space, fluxes_); }

  template <class Strategy>
  void run(const Space& space, Strategy /*strategy*/) const {
    using Own = Kernel<Space, Strategy>;
    Kokkos::TeamPolicy<Space> policy(space, static_cast<int>(rows()), runs_on_host<Space> ? 1 : 32);
    policy.set_scratch_size(0, Kokkos::PerTeam(2 * Own::Faces::shmem_size(variables, row())));
    Kokkos::parallel_for(
        "hlld", policy,
        Own{Blocks<Space>(q_.data(), blocks_, variables + 1, side_, side_, row()),
            Blocks<Space>(fluxes_.data(), blocks_, variables, side_, side_, row()), side_});
  }

  /// Against the original on the host. Near a degenerate state, a flux loses digits.
  [[nodiscard]] Verdict check(const Space& space) const {
    const std::vector<double> got = to_vector(space, fluxes_);
    const Index area = Index{side_} * side_;
    return worst_error(rows() * (side_ + 1), 1e-12, [&](Index face) {
      const Index line = face / (side_ + 1);
      const auto place = [&](int n, int count) {
        return ((line / area * count + n) * area + line % area) * row() + ghosts +
               face % (side_ + 1);
      };
      const auto side = [&](int cell, int towards) {
        double q[variables];
        for (int n = 0; n < variables; ++n) {
          const double* own = &values_[place(n, variables + 1) + cell];
          q[n] = own[0] + Original::half_slope(own[0] - own[-towards], own[towards] - own[0]);
        }
        return side_of(q, values_[place(variables, variables + 1)]);
      };
      const Side<double> l = side(-1, 1);
      const Side<double> r = side(0, -1);
      const Conserved<double> f = Original::hlld(l, r);
      double error = 0;
      int n = 0;
      for (const double right : {f.rho, f.mx, f.my, f.mz, f.energy, f.by, f.bz}) {
        error += std::abs(got[place(n++, variables)] - right) / (1 + std::abs(right));
      }
      const Waves<double> s(l, r);
      const double room = std::min({1.0, std::abs(Star<double>(l, s.left, s.contact).denominator),
                                    std::abs(Star<double>(r, s.right, s.contact).denominator)});
      return error * room * room;
    });
  }

 private:
  [[nodiscard]] int row() const { return side_ + 2 * ghosts; }
  [[nodiscard]] Index rows() const { return Index{blocks_} * side_ * side_; }

  /// The blocks tile a box that is 128 cells wide.
  [[nodiscard]] double value_at(bool is_shuffled, Index place) const {
    const Index line = place / row();
    const Index plane = line / side_;
    const auto n = static_cast<int>(plane / side_ % (variables + 1));
    const Index block = plane / side_ / (variables + 1);
    const Index across = 128 / side_;
    const auto at = [&](Index blocks, Index cells) {
      return static_cast<double>(blocks * side_ + cells) / 128;
    };
    const double field = field_at(is_shuffled, n, place, at(block % across, place % row()),
                                  at(block / across % across, line % side_),
                                  at(block / across / across, plane % side_));
    return n == 0 || n == 4 ? 1.3 + field : n == 1 ? 2.5 * field : field;
  }

  int side_;
  int blocks_;
  std::vector<double> values_;
  Array<double, Space> q_, fluxes_;
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const bool is_shuffled = setup.input == "shuffled";
  const Mesh<Space> small(space, is_shuffled, 16, (setup.size + 1) / 2);
  const Mesh<Space> large(space, is_shuffled, 32, (setup.size + 1) / 2);
  const auto run_both = [&](auto strategy) {
    small.run(space, strategy);
    large.run(space, strategy);
  };
  const auto run = [&](const std::string& variant) {
    variant == "plain" ? run_both(NoStrategy{}) : with_strategy(variant, run_both);
  };
  const auto reset = [&] {
    small.reset(space);
    large.reset(space);
  };
  const auto check = [&] {
    Verdict verdict = small.check(space);
    const Verdict other = large.check(space);
    verdict.add(other.error, other.ok);
    return verdict;
  };
  const double faces = small.faces() + large.faces();
  return run_benchmark(space, setup,
                       {faces, "face", {0, 64 * faces, 56 * faces}, reset, {}, run, check});
}

}  // namespace mhd

Classic hlld_classic() {
  return {.name = "hlld",
          .variants = ported_variants,
          .inputs = {"physical", "shuffled"},
          .cpu_size = 131'072,
          .gpu_size = 4'194'304,
          .bytes_each = 300,
          .run = on_device_space([](const auto&... both) { return mhd::comparison(both...); })};
}

}  // namespace lockstep::perf
