#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace lockstep {

/// What lockstep::profile has seen. `<<` prints it as a table.
struct Profile {
  /// A site as it would behave with `width` neighbouring elements in step.
  struct AtWidth {
    int width;
    double divergent;  ///< the share of visits on which the elements took different paths
    double live;       ///< the share of lanes that did useful work in its arms or iterations

    /// How many times as fast the site could be, with all lanes live.
    [[nodiscard]] double possible_gain() const { return 1 / live; }
  };

  struct Site {
    std::string file;
    int line;
    bool is_loop;
    std::int64_t visits;       ///< by single elements
    std::vector<double> arms;  ///< a branch: the share of the visits that each arm took
    double iterations;         ///< a loop: the mean for each visit
    std::int64_t unconverged;  ///< a loop: the visits that ran into the limit
    std::vector<AtWidth> widths;
    std::string advice;  ///< for the width nearest to 32
  };

  std::vector<Site> sites;  ///< in the order of their first visits
};

std::ostream& operator<<(std::ostream& out, const Profile& profile);

}  // namespace lockstep
