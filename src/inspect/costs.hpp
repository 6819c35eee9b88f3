#pragma once

// The cost model, which `lockstep tune` fits, and the profiles that keep its results.

#include "inspect/processor.hpp"
#include "registry/machine_profile.hpp"

namespace lockstep::inspect {

using detail::Costs;
using detail::Demand;
using detail::model_terms;
using detail::NamedTerm;
using detail::seconds_for;

using detail::load_profile;
using detail::MachineProfile;
using detail::processor_key;
using detail::profile_path;
using detail::write_profile;

}  // namespace lockstep::inspect
