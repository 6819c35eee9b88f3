#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/flow/detail/tuner.hpp>

namespace lockstep::detail {
namespace {

constexpr double clear_gap = 1.25;        // between two times, beyond what noise explains
constexpr double hopeless_gap = 4;        // beyond what unlike calls of one label explain
constexpr int calls_between_checks = 31;  // a prime, to meet every phase of a cycle of calls
constexpr int most_patience = 32;
constexpr double search_share = 0.02;  // of the total time, that losers may waste
constexpr std::int64_t shortest_reign = 4 * std::int64_t{calls_between_checks};
constexpr double longest_reign = 100'000;

}  // namespace

Tuner::Tuner(std::span<const Method> candidates) {
  for (const Method method : candidates) entries_.push_back({method, 0, 0, false});
  if (entries_.size() == 1) winner_ = candidates.front();
  begin_search();
}

Tuner::Turn Tuner::next() {
  if (entries_.size() == 1) return {entries_.front().method, false};
  if (!is_searching_ && --calls_left_ < 0) begin_search();
  if (winner_ && !is_searching_) {
    return {*winner_, surprises_ > 0 || calls_left_ % calls_between_checks == 0};
  }
  // Each round starts with another candidate, so that calls whose cost alternates favour none.
  const auto round = static_cast<std::size_t>(finished_rounds());
  std::size_t next = round % entries_.size();
  while (entries_[next].is_out || entries_[next].turns > static_cast<int>(round)) {
    next = (next + 1) % entries_.size();
  }
  return {entries_[next].method, true};
}

void Tuner::record(Method method, double time) {
  if (is_searching_) {
    Entry& entry = *std::ranges::find(entries_, method, &Entry::method);
    entry.best = std::min(entry.best, time);
    ++entry.turns;
    // A kernel's first launch also loads its code, which no later search pays for.
    if (winner_ || entry.turns > 1) search_time_ += time;
    judge_round();
  } else if (method == winner_) {
    const bool is_usual = time < clear_gap * winners_time_ && winners_time_ < clear_gap * time;
    surprises_ = is_usual ? 0 : surprises_ + 1;
    if (surprises_ > patience_) begin_search();
  }
}

void Tuner::begin_search() {
  for (Entry& entry : entries_) {
    entry = {entry.method, std::numeric_limits<double>::infinity(), 0, false};
  }
  is_searching_ = true;
  search_time_ = 0;
  surprises_ = 0;
}

int Tuner::finished_rounds() const {
  int rounds = std::numeric_limits<int>::max();
  for (const Entry& entry : entries_) {
    if (!entry.is_out) rounds = std::min(rounds, entry.turns);
  }
  return rounds;
}

void Tuner::judge_round() {
  const int rounds = finished_rounds();
  if (rounds < 2) return;  // one time may be an accident

  const Entry& leader = *std::ranges::min_element(entries_, {}, &Entry::best);
  int turns = 0;
  for (Entry& entry : entries_) {
    entry.is_out |= entry.best > (rounds < 4 ? hopeless_gap : clear_gap) * leader.best;
    turns += entry.turns;
  }
  if (rounds < most_rounds && std::ranges::count(entries_, false, &Entry::is_out) > 1) return;

  is_searching_ = false;
  const Method best = leader.method;
  // Times that merely jitter keep calling for searches that change nothing.
  patience_ = best == winner_ ? std::min(2 * patience_, most_patience) : least_patience;
  winner_ = best;
  winners_time_ = leader.best;
  const double wasted_calls = search_time_ / leader.best - turns;
  const double reign = std::fmin(wasted_calls / search_share, longest_reign);
  calls_left_ = std::max(shortest_reign, static_cast<std::int64_t>(reign));
}

}  // namespace lockstep::detail
