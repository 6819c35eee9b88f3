#pragma once

namespace lockstep {

/// The version of the linked library, as "major.minor.patch".
const char* version() noexcept;

}  // namespace lockstep
