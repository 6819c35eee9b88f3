// A profile in words.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <ostream>
#include <sstream>

#include <lockstep/flow/profile_report.hpp>

#include "flow/advice.hpp"

namespace lockstep {
namespace {

std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

std::string advice_on_divergence(const Profile::Site& site) {
  constexpr int warp = 32;
  const Profile::AtWidth& at = *std::ranges::min_element(
      site.widths, {}, [](const Profile::AtWidth& each) { return std::abs(each.width - warp); });
  if (at.live >= 0.8) {
    return site.is_loop ? "Neighbours need about as many iterations; leave it."
                        : "Neighbours mostly agree: use skipping on a CPU, branching on a GPU.";
  }
  if (at.divergent < 0.1) return "Most idle lanes were lost before this site; look there first.";
  if (site.is_loop) {
    return "Lanes wait for the slowest element: regrouped refills them, if iterations are costly.";
  }
  if (std::ranges::max(site.arms) >= 0.85) {
    return "A few elements hold up the rest: if their arms are costly, use regrouped.";
  }
  return "Neighbours disagree: use flattened if the arms are cheap, or alike and written with "
         "flow.symbol; use regrouped if they are costly and unlike.";
}

}  // namespace

std::string detail::advice_for(const Profile::Site& site) {
  if (site.unconverged == 0) return advice_on_divergence(site);
  return "It did not converge on " + std::to_string(site.unconverged) + " of " +
         std::to_string(site.visits) + " visits. " + advice_on_divergence(site);
}

std::ostream& operator<<(std::ostream& out, const Profile& profile) {
  if (profile.sites.empty()) return out << "No element met a branch or loop on its data.\n";
  std::ostringstream text;  // the caller's stream keeps its format
  for (const Profile::Site& site : profile.sites) {
    text << site.file << ':' << site.line << (site.is_loop ? ": loop, " : ": branch, ")
         << site.visits << " visits, ";
    if (site.is_loop) {
      text << std::fixed << std::setprecision(1) << site.iterations << " iterations each";
    } else {
      text << "arms";
      for (const double share : site.arms) text << ' ' << percent(share);
    }
    text << "\n  width  divergent  live lanes\n";
    for (const auto& [width, divergent, live] : site.widths) {
      text << std::setw(7) << width << std::setw(11) << percent(divergent) << std::setw(12)
           << percent(live) << '\n';
    }
    text << "  " << site.advice << '\n';
  }
  return out << text.str();
}

}  // namespace lockstep
