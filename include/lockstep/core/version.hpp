#pragma once

// The version of these headers. The build reads it from here.
// NOLINTBEGIN(modernize-macro-to-enum): for #if
#define LOCKSTEP_VERSION_MAJOR 0
#define LOCKSTEP_VERSION_MINOR 1
#define LOCKSTEP_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// Such as 10203 for 1.2.3.
#define LOCKSTEP_VERSION \
  (LOCKSTEP_VERSION_MAJOR * 10000 + LOCKSTEP_VERSION_MINOR * 100 + LOCKSTEP_VERSION_PATCH)

namespace lockstep {

/// The version of the linked library, as "major.minor.patch".
const char* version() noexcept;

}  // namespace lockstep
