#include "blas/settings.hpp"

#include <strings.h>

#include <cstdlib>
#include <string>

#include "blas/messages.hpp"

namespace lockstep::detail::blas {
namespace {

/// Whether a variable has the other of its two values.
bool departs(const char* variable, const char* usual, const char* other) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || *value == '\0' || strcasecmp(value, usual) == 0) return false;
  if (strcasecmp(value, other) == 0) return true;
  say(std::string(variable) + " is \"" + value + "\", but must be " + usual + " or " + other +
      "; taking " + usual);
  return false;
}

}  // namespace

Settings read_settings() {
  const bool normwise = departs("LOCKSTEP_BLAS_ACCURACY", "entrywise", "normwise");
  return {.options = {.accuracy = normwise ? Accuracy::normwise : Accuracy::entrywise,
                      .allow_residues = !departs("LOCKSTEP_BLAS_RESIDUES", "1", "0")},
          .wants_gpu = departs("LOCKSTEP_BLAS_DEVICE", "cpu", "gpu"),
          .logs = departs("LOCKSTEP_BLAS_LOG", "0", "1")};
}

}  // namespace lockstep::detail::blas
