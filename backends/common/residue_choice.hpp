#pragma once

// From the survey and the certificate to the number of moduli, and to the tiles that are left to
// the native engine.

#include <cmath>
#include <cstdint>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// Asks for the certificate if the guard's answer is dearer than that could be.
struct GuardStep {
  using Job = State;
  static constexpr int threads = 1;

  static LOCKSTEP_INLINE Index tasks(const Job& /*job*/) { return 1; }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) {
    return job.is_entrywise && !job.decision->is_refused;
  }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& /*team*/, Index /*task*/) {
    Decision& decision = *job.decision;
    const Prices& prices = job.prices;
    const int choice = choice_for_all(job.choices, decision.of_a, decision.of_b, job.shape.k);
    const double price = choice < job.choices.count ? prices.of_choices[choice] : prices.native;
    decision.guarded_choice = choice;
    decision.certificates =
        prices.of_choices[0] + prices.certificate < std::fmin(price, prices.native) ? 1 : 0;
  }
};

/// Counts the entries of a tile that each choice fails to suit, and lists the few that need most.
struct CertifyStep {
  using Job = Certification;
  static constexpr int threads = 256;

  static LOCKSTEP_INLINE Index tasks(const Job& job) {
    return ceil_div(job.block.rows, job.tiles.side()) * ceil_div(job.block.cols, job.tiles.side());
  }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) { return job.decision->certificates > 0; }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index task) {
    const int side = job.tiles.side();
    const Index down = ceil_div(job.block.rows, side);
    const Index top = task % down * side;
    const Index left = task / down * side;
    const Index tile =
        (job.block.row + top) / side + (job.block.col + left) / side * job.tiles.down;

    Failures failures{};
    for_each_failure(job, team, top, left,
                     [&](Single entry) { failures.add(entry.needed_choice); });
    failures = team.total(failures);
    TileReport& report = job.reports[tile];
    if (team.is_leader()) report = {failures, 0};

    int listed_choice = 0;
    int few = 0;
    LOCKSTEP_UNROLL
    for (int c = most_choices - 1; c >= 0; --c) {
      if (failures.at[c] > job.tiles.most_singles()) break;
      listed_choice = c;
      few = failures.at[c];
    }
    if (few == 0) return;
    team.synchronise();
    Single* const list = job.singles + tile * job.tiles.most_singles();
    for_each_failure(job, team, top, left, [&](Single entry) {
      if (entry.needed_choice > listed_choice) list[team.take_next(report.listed)] = entry;
    });
  }

 private:
  /// Visits the entries that the fewest moduli do not suit. A thread keeps to one row.
  template <class Team, class Visit>
  static LOCKSTEP_INLINE void for_each_failure(const Job& job, const Team& team, Index top,
                                               Index left, const Visit& visit) {
    constexpr int sharers = 2;
    const int side = job.tiles.side();
    const auto cols = static_cast<int>(lesser(job.block.cols - left, side));
    const Outline* const of_cols = job.outlines + job.shape.m + job.block.col + left;
    const float allowance = allowance_for(job.shape.k);
    if (!job.wants_tile_at(job.block.row + top, job.block.col + left)) return;
    const Diagonals wanted = job.diagonals.from(job.block.row + top, job.block.col + left);
    team.for_each(Index{sharers} * side, [&](Index share) {
      const auto row = static_cast<std::uint8_t>(share & (side - 1));
      if (top + row >= job.block.rows) return;
      const Outline of_row = job.outlines[job.block.row + top + row];
      const std::uint8_t* const codes =
          job.bounds.data + team.offset_in_c(job.bounds, top + row, left);
      const Index to_next = team.offset_in_c(job.bounds, 0, 1);
      for (auto first = static_cast<int>(share >> job.tiles.side_bits) * 4; first < cols;
           first += 4 * sharers) {
        LowerBound bounds[4];  // planes are padded
        LOCKSTEP_UNROLL
        for (int e = 0; e < 4; ++e) bounds[e] = {codes[(first + e) * to_next]};
        LOCKSTEP_UNROLL
        for (int e = 0; e < 4; ++e) {
          if (first + e >= cols) break;
          const Outline of_col = of_cols[first + e];
          const int choice =
              EntryBound(of_row, of_col, bounds[e], allowance).choice(job.choices.count);
          if (choice == 0 || !wanted.holds(row, first + e)) continue;
          visit(
              Single{row, static_cast<std::uint8_t>(first + e), static_cast<std::uint8_t>(choice)});
        }
      }
    });
  }
};

/// Takes the cheapest choice, with what it leaves to the native engine.
struct ChooseStep {
  using Job = State;
  static constexpr int threads = 512;

  static LOCKSTEP_INLINE Index tasks(const Job& /*job*/) { return 1; }
  static LOCKSTEP_INLINE bool is_needed(const Job& /*job*/) { return true; }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index /*task*/) {
    Decision decision = *job.decision;
    const bool has_extreme = decision.of_a.extreme + decision.of_b.extreme > 0;
    if (has_extreme && !decision.is_refused) find_extreme_lines(job, team);

    int best = -1;
    double least_price = job.prices.native;
    const int first = decision.certificates > 0 ? 0 : decision.guarded_choice;
    for (int choice = first; choice < job.choices.count && !decision.is_refused; ++choice) {
      Fallback left{};
      if (has_extreme || choice < decision.guarded_choice) {
        team.for_each(job.tiles.count(), [&](Index tile) {
          left.include(fallback_in(job, decision, has_extreme, choice, tile));
        });
        left = team.total(left);
      }
      const double price = job.prices.of_choices[choice] + price_of(job, left);
      if (price >= least_price) continue;
      best = choice;
      least_price = price;
      decision.native_tiles = left.tiles;
      decision.singles = left.singles;
    }

    team.for_each(job.tiles.count(), [&](Index tile) {
      job.is_native[tile] =
          best < 0 || fallback_in(job, decision, has_extreme, best, tile).tiles > 0;
    });
    if (best < 0) {
      decision.native_tiles = job.tiles.count();
    } else {
      decision.moduli = job.choices.fewest + best;
      decision.scaling = job.choices.scalings[best];
    }
    team.synchronise();
    if (team.is_leader()) *job.decision = decision;
  }

 private:
  struct Fallback {
    Index tiles;
    Index singles;

    LOCKSTEP_INLINE void include(const Fallback& other) {
      tiles += other.tiles;
      singles += other.singles;
    }
  };

  template <class Team>
  static LOCKSTEP_INLINE void find_extreme_lines(const Job& job, const Team& team) {
    const TileGrid& tiles = job.tiles;
    team.for_each(tiles.down + tiles.across, [&](Index band) { job.has_extreme[band] = false; });
    team.synchronise();
    team.for_each(job.shape.m + job.shape.n, [&](Index line) {
      if (job.inverse_norms[line] != 0) return;
      const Index col = line - job.shape.m;
      job.has_extreme[col < 0 ? line >> tiles.side_bits : tiles.down + (col >> tiles.side_bits)] =
          true;
    });
    team.synchronise();
  }

  static LOCKSTEP_INLINE Fallback fallback_in(const Job& job, const Decision& decision,
                                              bool has_extreme, int choice, Index tile) {
    const Index down = job.tiles.down;
    if (has_extreme && (job.has_extreme[tile % down] || job.has_extreme[down + tile / down])) {
      const int side = job.tiles.side();
      return {job.wants_tile_at(tile % down * side, tile / down * side) ? 1 : 0, 0};
    }
    const int failing =
        choice < decision.guarded_choice ? job.reports[tile].failures.at[choice] : 0;
    return failing > job.tiles.most_singles() ? Fallback{1, 0} : Fallback{0, failing};
  }

  static LOCKSTEP_INLINE double price_of(const Job& job, const Fallback& left) {
    const double per_tile = job.prices.native_tile;
    const double of_tiles =
        std::fmax(static_cast<double>(left.tiles) * per_tile, job.prices.least_native);
    return (left.tiles > 0 ? of_tiles : 0) +
           static_cast<double>(left.singles) * per_tile / job.tiles.most_singles();
  }
};

}  // namespace lockstep::detail::residues
