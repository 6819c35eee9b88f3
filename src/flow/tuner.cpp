#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/flow/detail/tuner.hpp>

namespace lockstep::detail {
namespace {

constexpr int most_rounds = 8;
constexpr double clear_gap = 1.25;  // between two times, beyond what noise explains
constexpr int calls_between_checks = 32;
constexpr double contest_share = 0.02;  // of the total time, that losers may waste
constexpr std::int64_t shortest_reign = 4 * std::int64_t{calls_between_checks};
constexpr double longest_reign = 100'000;

}  // namespace

Tuner::Turn Tuner::next() {
  if (!in_contest_ && --calls_left_ < 0) begin_contest();
  if (winner_ && !in_contest_) {
    return {*winner_, surprises_ > 0 || calls_left_ % calls_between_checks == 0};
  }
  const auto turns = [](const Entry& entry) { return entry.is_out ? most_rounds : entry.turns; };
  return {candidates[std::ranges::min_element(entries_, {}, turns) - entries_.begin()], true};
}

void Tuner::record(Method method, double time) {
  if (in_contest_) {
    Entry& entry = entries_[std::ranges::find(candidates, method) - candidates.begin()];
    entry.best = std::min(entry.best, time);
    ++entry.turns;
    // A kernel's first launch also loads its code, which no later contest pays for.
    if (winner_ || entry.turns > 1) contest_time_ += time;
    judge_round();
  } else if (method == winner_) {
    const bool is_usual = time < clear_gap * winners_time_ && winners_time_ < clear_gap * time;
    surprises_ = is_usual ? 0 : surprises_ + 1;
    if (surprises_ == 3) begin_contest();
  }
}

void Tuner::begin_contest() {
  entries_.fill({std::numeric_limits<double>::infinity(), 0, false});
  in_contest_ = true;
  contest_time_ = 0;
  surprises_ = 0;
}

void Tuner::judge_round() {
  int rounds = most_rounds;
  for (const Entry& entry : entries_) {
    if (!entry.is_out) rounds = std::min(rounds, entry.turns);
  }
  if (rounds < 2) return;  // one time may be an accident

  const Entry& leader = *std::ranges::min_element(entries_, {}, &Entry::best);
  int turns = 0;
  for (Entry& entry : entries_) {
    entry.is_out = entry.best > clear_gap * leader.best;
    turns += entry.turns;
  }
  if (rounds < most_rounds && std::ranges::count(entries_, false, &Entry::is_out) > 1) return;

  in_contest_ = false;
  winner_ = candidates[&leader - entries_.data()];
  winners_time_ = leader.best;
  const double wasted_calls = contest_time_ / leader.best - turns;
  const double reign = std::fmin(wasted_calls / contest_share, longest_reign);
  calls_left_ = std::max(shortest_reign, static_cast<std::int64_t>(reign));
}

}  // namespace lockstep::detail
