#include <algorithm>
#include <cstddef>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <lockstep/core/error.hpp>
#include <lockstep/flow/detail/recorder.hpp>

#include "core/formatted.hpp"
#include "flow/advice.hpp"

namespace lockstep::detail {
namespace {

/// What the groups of one width have done at a site. A pass is one arm, or one iteration, that a
/// group goes through together.
struct Tally {
  std::int64_t visits = 0;
  std::int64_t divergent = 0;
  std::int64_t passes = 0;
};

struct SiteTotals {
  Site site;
  std::vector<std::int64_t> arms;  ///< empty for a loop
  std::vector<Tally> tallies;
  std::int64_t visits = 0;
  std::int64_t useful_passes = 0;
  std::int64_t unconverged = 0;
};

/// What the current group of one width has done at a stop so far.
struct GroupVisit {
  std::int64_t group = -1;
  std::vector<int> outcomes;  ///< the distinct arms, or iteration counts
};

/// Elements are in step where they reach a site by the same route, so the routes form a tree.
struct TraceNode {
  SiteTotals* totals = nullptr;
  std::vector<GroupVisit> visits;
  std::map<std::tuple<int, int, const SiteTotals*>, TraceNode>
      next;  ///< by arm or iteration, and order
};

struct Scope {
  TraceNode* stop;
  int arm_or_iteration;
  int stops_so_far = 0;
};

thread_local Recorder* current_recorder = nullptr;

}  // namespace

struct Recorder::State {
  std::vector<int> widths;
  std::deque<SiteTotals> sites;
  TraceNode root;
  std::vector<Scope> scopes;
  std::int64_t position = 0;

  SiteTotals& totals_of(Site site, std::size_t arms) {
    for (SiteTotals& known : sites) {
      if (known.site.line == site.line && known.arms.size() == arms &&
          std::strcmp(known.site.file, site.file) == 0) {
        return known;
      }
    }
    sites.push_back({site, std::vector<std::int64_t>(arms), std::vector<Tally>(widths.size())});
    return sites.back();
  }

  TraceNode& arrive(Site site, int arms) {
    SiteTotals& totals = totals_of(site, arms);
    ++totals.visits;
    Scope& scope = scopes.back();
    TraceNode& stop = scope.stop->next[{scope.arm_or_iteration, scope.stops_so_far++, &totals}];
    stop.totals = &totals;
    stop.visits.resize(widths.size());
    return stop;
  }

  /// A group goes through each arm that one of its elements takes, and through as many iterations
  /// as the slowest needs.
  void count(TraceNode& stop, int outcome) const {
    const bool is_loop = stop.totals->arms.empty();
    stop.totals->useful_passes += is_loop ? outcome : 1;
    for (std::size_t w = 0; w < widths.size(); ++w) {
      Tally& tally = stop.totals->tallies[w];
      auto& [group, outcomes] = stop.visits[w];
      if (group != position / widths[w]) {
        group = position / widths[w];
        outcomes.clear();
        ++tally.visits;
      }
      if (std::ranges::find(outcomes, outcome) != outcomes.end()) continue;
      const int longest = outcomes.empty() ? 0 : std::ranges::max(outcomes);
      tally.passes += is_loop ? std::max(outcome - longest, 0) : 1;
      outcomes.push_back(outcome);
      if (outcomes.size() == 2) ++tally.divergent;
    }
  }
};

void check_widths(std::span<const int> widths) {
  if (widths.empty()) throw Error("lockstep::profile: widths is empty; give at least one");
  for (const int width : widths) {
    if (width > 0) continue;
    throw Error(formatted("lockstep::profile: a width is {}; it must be positive", width));
  }
}

Recorder::Recorder(std::span<const int> widths) : state_(std::make_unique<State>()) {
  check_widths(widths);
  state_->widths.assign(widths.begin(), widths.end());
  outer_ = std::exchange(current_recorder, this);
}

Recorder::~Recorder() { current_recorder = outer_; }

Recorder& Recorder::current() { return *current_recorder; }

void Recorder::begin_element(std::int64_t position) {
  state_->position = position;
  state_->scopes.assign(1, {&state_->root, 0});
}

void Recorder::enter_arm(Site site, int arm, int arms) {
  TraceNode& stop = state_->arrive(site, arms);
  ++stop.totals->arms[arm];
  state_->count(stop, arm);
  state_->scopes.push_back({&stop, arm});
}

void Recorder::enter_loop(Site site) { state_->scopes.push_back({&state_->arrive(site, 0), 0}); }

void Recorder::enter_iteration(int iteration) {
  state_->scopes.push_back({state_->scopes.back().stop, iteration});
}

void Recorder::leave() { state_->scopes.pop_back(); }

void Recorder::leave_loop(int iterations, bool converged) {
  TraceNode& stop = *state_->scopes.back().stop;
  state_->count(stop, iterations);
  stop.totals->unconverged += converged ? 0 : 1;
  leave();
}

Profile Recorder::result() const {
  const auto share = [](std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 1.0 : static_cast<double>(part) / static_cast<double>(whole);
  };
  Profile profile;
  for (const SiteTotals& totals : state_->sites) {
    Profile::Site& site = profile.sites.emplace_back();
    site.file = totals.site.file;
    site.line = totals.site.line;
    site.is_loop = totals.arms.empty();
    site.visits = totals.visits;
    for (const std::int64_t taken : totals.arms) site.arms.push_back(share(taken, totals.visits));
    site.iterations = site.is_loop ? share(totals.useful_passes, totals.visits) : 0;
    site.unconverged = totals.unconverged;
    for (std::size_t w = 0; w < state_->widths.size(); ++w) {
      const int width = state_->widths[w];
      const Tally& tally = totals.tallies[w];
      site.widths.push_back({width, share(tally.divergent, tally.visits),
                             share(totals.useful_passes, tally.passes * width)});
    }
    site.advice = advice_for(site);
  }
  return profile;
}

}  // namespace lockstep::detail
