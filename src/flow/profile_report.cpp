// A profile in words.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <ostream>
#include <sstream>

#include <lockstep/flow/detail/recorder.hpp>
#include <lockstep/flow/profile_report.hpp>

#include "core/formatted.hpp"
#include "flow/advice.hpp"

namespace lockstep {
namespace {

constexpr double enough_lanes = 0.8;

std::string percent(double share) { return detail::formatted("{}%", std::lround(100 * share)); }

std::string in_tenths(double value) { return detail::formatted("{:.1f}", value); }

std::string advice_on_divergence(const Profile::Site& site, bool is_whole_kernel = false) {
  constexpr int warp = 32;
  const Profile::AtWidth& at = *std::ranges::min_element(
      site.widths, {}, [](const Profile::AtWidth& each) { return std::abs(each.width - warp); });
  if (at.live < enough_lanes && at.divergent < 0.1 && !is_whole_kernel) {
    return "Most idle lanes were lost before this site; look there first.";
  }
  if (site.is_loop) return detail::advice_on_loop(at.live);
  if (at.live >= enough_lanes) {
    return "Neighbours mostly agree: use skipping on a CPU, branching on a GPU.";
  }
  if (std::ranges::max(site.arms) >= 0.85) {
    return "A few elements hold up the rest: if their arms are costly, use regrouped.";
  }
  return "Neighbours disagree: use flattened if the arms are cheap, or alike and written with "
         "flow.symbol; use regrouped if they are costly and unlike.";
}

}  // namespace

std::string detail::way_for_loop(double live) {
  if (live >= enough_lanes) return "Neighbours need about as many iterations; leave it.";
  return "Try a Balancer if an element's cost lasts from call to call, and else run_until_done.";
}

std::string detail::advice_on_loop(double live) {
  const std::string gain = ", so the loop could be " + in_tenths(1 / live) + " times as fast";
  return detail::formatted("{} of the lanes are live{}. {}", percent(live),
                           live < enough_lanes ? gain : "", way_for_loop(live));
}

Profile detail::profile_of_counts(Site where, std::span<const float> counts,
                                  std::span<const int> widths) {
  const auto total = std::reduce(counts.begin(), counts.end(), 0.0);
  if (counts.empty()) return {};
  Profile::Site site{where.file, where.line,
                     true,       std::ssize(counts),
                     {},         total / static_cast<double>(counts.size()),
                     0,          {},
                     {}};
  for (const int width : widths) {
    double groups = 0;
    double divergent = 0;
    double passes = 0;
    for (std::size_t first = 0; first < counts.size(); first += width) {
      const auto [least, most] = std::ranges::minmax(
          counts.subspan(first, std::min<std::size_t>(width, counts.size() - first)));
      ++groups;
      divergent += least < most ? 1 : 0;
      passes += most;
    }
    site.widths.push_back({width, divergent / groups, passes > 0 ? total / (passes * width) : 1});
  }
  site.advice = advice_on_divergence(site, true);
  return {{site}};
}

std::string detail::advice_for(const Profile::Site& site) {
  if (site.unconverged == 0) return advice_on_divergence(site);
  return detail::formatted("It did not converge on {} of {} visits. {}", site.unconverged,
                           site.visits, advice_on_divergence(site));
}

std::ostream& operator<<(std::ostream& out, const Profile& profile) {
  if (profile.sites.empty()) return out << "No element met a branch or loop on its data.\n";
  std::ostringstream text;  // the caller's stream keeps its format
  for (const Profile::Site& site : profile.sites) {
    text << site.file << ':' << site.line << (site.is_loop ? ": loop, " : ": branch, ")
         << site.visits << " visits, ";
    if (site.is_loop) {
      text << in_tenths(site.iterations) << " iterations each";
    } else {
      text << "arms";
      for (const double share : site.arms) text << ' ' << percent(share);
    }
    text << "\n  width  divergent  live lanes  possible gain\n";
    for (const Profile::AtWidth& at : site.widths) {
      text << detail::formatted("{:7}{:>11}{:>12}{:15.1f}\n", at.width, percent(at.divergent),
                                percent(at.live), at.possible_gain());
    }
    text << "  " << site.advice << '\n';
  }
  return out << text.str();
}

}  // namespace lockstep
