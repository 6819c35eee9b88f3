#pragma once

#include <string>

#include <lockstep/flow/profile_report.hpp>

namespace lockstep::detail {

std::string advice_for(const Profile::Site& site);

/// For a loop that keeps this share of its lanes live: what to try, and that with its reason.
std::string way_for_loop(double live);
std::string advice_on_loop(double live);

}  // namespace lockstep::detail
