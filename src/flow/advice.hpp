#pragma once

#include <string>

#include <lockstep/flow/profile_report.hpp>

namespace lockstep::detail {

std::string advice_for(const Profile::Site& site);

}  // namespace lockstep::detail
