#pragma once

// A look at a few lines, before all are read. It decides whether to balance the inner dimension,
// and whether to go on at all. A wrong guess costs only time.

#include <cmath>
#include <cstdint>

#include "common/residue_tally.hpp"
#include "contract/residue_state.hpp"

namespace lockstep::detail::residues {

/// One of `count` lines, as if drawn at random.
LOCKSTEP_INLINE Index drawn_line(std::uint32_t draw, Index count) {
  std::uint32_t bits = (draw + 1) * 0x9e3779b9U;
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  return static_cast<Index>(0x1p-32 * bits * static_cast<double>(count));
}

/// Finds the power of two for each inner index that gives a column of A and a row of B the same
/// geometric mean. Scaling whole lines changes all of them alike.
template <class T>
struct BalanceStep {
  using Job = Call<T>;
  static constexpr int threads = 64;

  static LOCKSTEP_INLINE Index tasks(const Job& job) { return ceil_div(job.shape.k, threads); }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) { return job.decision->tries_weights; }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index task) {
    team.for_each(lesser(job.shape.k - task * threads, threads), [&](Index offset) {
      const Index k = task * threads + offset;
      const float gap = mean_level(job.b, k) - mean_level(job.a, k);
      const auto bits = static_cast<int>(std::isnan(gap) ? 0 : std::rint(gap / 2));
      job.a.weights[k] = std::ldexp(1.0, bits);
      job.b.weights[k] = std::ldexp(1.0, -bits);
    });
  }

 private:
  /// In bits, and at most 2046 for the two together. NaN if it finds no normal number.
  static LOCKSTEP_INLINE float mean_level(const Lines<T>& lines, Index k) {
    constexpr int draws = 32;
    constexpr int unseen = 4 * Sample::entries;  // so that the sample judges by other lines
    float sum = 0;
    float count = 0;
    LOCKSTEP_UNROLL
    for (int draw = unseen; draw < unseen + draws; ++draw) {
      const std::uint32_t level =
          level_of(size_of(widened(lines(drawn_line(draw, lines.count), k))));
      const bool is_normal = level >= levels_per_bit && level < 2045 * levels_per_bit;
      sum += is_normal ? static_cast<float>(level) / levels_per_bit : 0;
      count += is_normal ? 1 : 0;
    }
    return count > 0 ? sum / count : NAN;
  }
};

/// Puts one entry of C to the guard and the certificate, with or without the weights.
template <class T, bool Weighs>
struct SampleStep {
  using Job = Call<T>;
  static constexpr int threads = 512;

  static LOCKSTEP_INLINE Index tasks(const Job& /*job*/) { return Sample::entries; }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) {
    return !Weighs || job.decision->tries_weights;
  }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index task) {
    const auto draw = static_cast<std::uint32_t>(task);
    const Index row = drawn_line(2 * draw, job.shape.m);
    const Index col = drawn_line(2 * draw + 1, job.shape.n);
    const Index stride = ceil_div(job.shape.k, longest);
    const Index length = ceil_div(job.shape.k, stride);
    const auto weight = [&](const Lines<T>& lines, Index at) {
      return Weighs ? lines.weights[at * stride] : 1;
    };

    Tally of_row{};
    Tally of_col{};
    team.for_each(length, [&](Index at) {
      const T left = job.a(row, at * stride);
      const T right = job.b(col, at * stride);
      of_row.add(left, weight(job.a, at), at);
      of_col.add(right, weight(job.b, at), at);
    });
    of_row = team.total(of_row);
    of_col = team.total(of_col);

    const Outline a = of_row.outline(job.choices);
    const Outline b = of_col.outline(job.choices);
    const double row_steps = a.steps_per_unit(of_row.inverse_norm());
    const double col_steps = b.steps_per_unit(of_col.inverse_norm());
    Sums sums{};
    team.for_each(a.nonzeros > 0 && b.nonzeros > 0 ? length : 0, [&](Index at) {
      const double left = size_of(widened(job.a(row, at * stride)));
      const double right = size_of(widened(job.b(col, at * stride)));
      sums.products += static_cast<Word>(left * weight(job.a, at) * row_steps) *
                       static_cast<Word>(right * weight(job.b, at) * col_steps);
      sums.fractions += left != std::floor(left) || right != std::floor(right) ? 1 : 0;
    });
    sums = team.total(sums);
    if (!team.is_leader()) return;

    const Survey rows = of_row.survey(length);
    const Survey cols = of_col.survey(length);
    const bool is_extreme = rows.extreme + cols.extreme > 0;
    const EntryBound bound(a, b, LowerBound::of(sums.products), allowance_for(length));
    job.samples[task + (Weighs ? Sample::entries : 0)] = {
        is_extreme ? INFINITY : bound.excess(), choice_for_all(job.choices, rows, cols, length),
        is_extreme, sums.fractions > 0};
  }

 private:
  static constexpr Index longest = longest_unreduced_sum;  // of a longer line, it reads only some

  struct Sums {
    Word products;
    Word fractions;

    LOCKSTEP_INLINE void include(const Sums& other) {
      products += other.products;
      fractions += other.fractions;
    }
  };
};

/// Starts the Decision, from the sample if there is one, or revises it by the sample with weights.
template <bool Weighs>
struct ScreenStep {
  using Job = State;
  static constexpr int threads = Sample::entries;

  static LOCKSTEP_INLINE Index tasks(const Job& /*job*/) { return 1; }
  static LOCKSTEP_INLINE bool is_needed(const Job& job) {
    return !Weighs || job.decision->tries_weights;
  }

  template <class Team>
  static LOCKSTEP_INLINE void run(const Job& job, const Team& team, Index /*task*/) {
    Decision decision;
    if (job.is_entrywise) {
      const Summary plain = summarise(job, job.samples, team);
      double price = price_of(job, plain);
      if constexpr (Weighs) {
        const double balanced = price_of(job, summarise(job, job.samples + Sample::entries, team));
        decision.is_balanced = balanced < price;
        price = std::fmin(price, balanced);
      }
      // Weights could turn integers into fractions, whose product would not be exact.
      decision.tries_weights = plain.with_fractions > 0 && plain.guarded_choice + plain.extreme > 0;
      decision.is_refused = price >= job.prices.native;
      if (decision.is_refused && plain.extreme > 0) decision.of_a.extreme = 1;
    }
    if (team.is_leader()) *job.decision = decision;
  }

 private:
  struct Summary {
    std::int32_t guarded_choice;
    std::int32_t extreme;
    std::int32_t with_fractions;
    std::int32_t failures;  ///< at the last choice
    float median;           ///< of the excesses
    float upper_eighth;

    LOCKSTEP_INLINE void include(const Summary& other) {
      guarded_choice =
          other.guarded_choice > guarded_choice ? other.guarded_choice : guarded_choice;
      extreme += other.extreme;
      with_fractions += other.with_fractions;
      failures += other.failures;
      median = std::fmax(median, other.median);
      upper_eighth = std::fmax(upper_eighth, other.upper_eighth);
    }
  };

  /// The excess that a choice makes up for.
  static LOCKSTEP_INLINE double room_of(const State& job, int choice) {
    return job.choices.scalings[choice].norm / job.choices.scalings[0].norm;
  }

  template <class Team>
  static LOCKSTEP_INLINE Summary summarise(const State& job, const Sample* samples,
                                           const Team& team) {
    Summary sum{};
    team.for_each(Sample::entries, [&](Index s) {
      constexpr float of_even_entries = 0.25F;
      const Sample& sample = samples[s];
      const float excess = std::fmax(sample.excess, of_even_entries);
      int rank = 0;
      for (int other = 0; other < Sample::entries; ++other) {
        rank += samples[other].excess < sample.excess ? 1 : 0;
      }
      sum.include({.guarded_choice = sample.guarded_choice,
                   .extreme = sample.is_extreme ? 1 : 0,
                   .with_fractions = sample.has_fractions ? 1 : 0,
                   .failures = excess > room_of(job, job.choices.count - 1) ? 1 : 0,
                   .median = rank < Sample::entries / 2 ? excess : 0,
                   .upper_eighth = rank < Sample::entries * 7 / 8 ? excess : 0});
    });
    return team.total(sum);
  }

  static LOCKSTEP_INLINE double price_of(const State& job, const Summary& sample) {
    const Prices& prices = job.prices;
    const double per_failure = prices.native / Sample::entries;
    double price = prices.native;
    if (sample.guarded_choice < job.choices.count) {
      price = prices.of_choices[sample.guarded_choice] + sample.extreme * per_failure;
    }

    // One scattered failure in 512 spoils every tile, and is too rare to be sampled. So the step
    // from one entry in 2 to one in 8 is taken three times more.
    const double step = std::isinf(sample.median) ? 1 : sample.upper_eighth / sample.median;
    const double tail = sample.upper_eighth * step * step * step;
    for (int choice = 0; choice < job.choices.count; ++choice) {
      if (tail > room_of(job, choice)) continue;
      price = std::fmin(
          price, prices.of_choices[choice] + prices.certificate + sample.failures * per_failure);
    }
    return price + prices.survey;
  }
};

}  // namespace lockstep::detail::residues
