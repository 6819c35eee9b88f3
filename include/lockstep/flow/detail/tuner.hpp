#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <lockstep/flow/detail/method.hpp>

namespace lockstep::detail {

/// Decides which strategy each call of one kernel gets, from the times of earlier calls.
///
/// In a search the candidates take turns, and those that fall behind drop out. The winner then
/// reigns until its own time changes, or until another search would cost little beside the time
/// that has passed: data can drift in a way that only the losers would feel.
class Tuner {
 public:
  struct Turn {
    Method method;
    bool timed;
  };

  /// A single candidate is never timed.
  explicit Tuner(std::span<const Method> candidates);

  /// In timed calls.
  static constexpr int longest_search(int candidates) { return most_rounds * candidates; }

  Turn next();

  /// Reports a timed turn, in seconds for each element.
  void record(Method method, double time);

  /// The winner of the last search that has ended.
  [[nodiscard]] std::optional<Method> choice() const { return winner_; }

  [[nodiscard]] bool is_searching() const { return is_searching_; }

 private:
  static constexpr int most_rounds = 8;
  static constexpr int least_patience = 2;

  struct Entry {
    Method method;
    double best;
    int turns;
    bool is_out;
  };

  void begin_search();
  [[nodiscard]] int finished_rounds() const;
  void judge_round();

  std::vector<Entry> entries_;
  bool is_searching_ = false;
  double search_time_ = 0;

  std::optional<Method> winner_;
  double winners_time_ = 0;
  std::int64_t calls_left_ = 0;
  int surprises_ = 0;  ///< unusual times in a row
  int patience_ = least_patience;
};

/// Calls share a tuner if they have one label and one array of candidates, and roughly one size.
struct TuningKey {
  std::string_view label;
  std::span<const Method> candidates;
  std::int64_t elements;
};

/// These may be called from any thread.
Method best_so_far(const TuningKey& key);
Tuner::Turn next_turn(const TuningKey& key);
void record_turn(const TuningKey& key, Method method, double seconds);

}  // namespace lockstep::detail
