#pragma once

#include <string>

#include "chemistry/mechanism.hpp"

namespace lockstep::perf::ode {

/// One of Cantera's own files, from the folders of CANTERA_DATA or that of the build. Throws
/// InputError if it is not there, or has another number of species.
chemistry::Mechanism canteras_mechanism(const std::string& file, int species);

}  // namespace lockstep::perf::ode
