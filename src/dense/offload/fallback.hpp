#pragma once

#include <optional>
#include <string>

#include "dense/offload/workers.hpp"

namespace lockstep::detail::offload {

/// Returns the optional that `attempt` does. If that fails, and the CPU may and can still do the
/// work, it returns nothing.
template <class Attempt>
auto with_fallback(Offload::When when, const char* work, const Attempt& attempt)
    -> decltype(attempt()) {
  try {
    return attempt();
  } catch (const UnknownDevice&) {
    throw;
  } catch (const Interruption& interruption) {
    if (when == Offload::always || interruption.has_written) throw;
  } catch (const Error& error) {
    if (when == Offload::always) {
      throw Error(std::string("cannot offload the ") + work + ": " + error.what());
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::detail::offload
