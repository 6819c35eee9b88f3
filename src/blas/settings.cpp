#include "blas/settings.hpp"

#include <strings.h>

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "blas/messages.hpp"
#include "core/formatted.hpp"

namespace lockstep::detail::blas {
namespace {

/// Null if it is not set, or empty.
const char* value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr || *value == '\0' ? nullptr : value;
}

void reject(const char* variable, const std::string& wanted, const std::string& taken) {
  say(formatted("{} is \"{}\", but must be {}; taking {}", variable, value_of(variable), wanted,
                taken));
}

/// Which of the values a variable has. The first is the default.
int choice_of(const char* variable, const std::vector<std::string>& values) {
  const char* const value = value_of(variable);
  if (value == nullptr) return 0;
  std::string wanted;
  for (const std::string& each : values) {
    if (strcasecmp(value, each.c_str()) == 0) return static_cast<int>(&each - values.data());
    wanted += (wanted.empty() ? "" : each == values.back() ? " or " : ", ") + each;
  }
  reject(variable, wanted, values.front());
  return 0;
}

std::size_t mebibytes_of(const char* variable) {
  const char* const value = value_of(variable);
  if (value == nullptr) return 0;
  const char* const end = value + std::strlen(value);
  unsigned count = 0;
  const auto [stop, error] = std::from_chars(value, end, count);
  if (stop == end && error == std::errc()) return std::size_t{count} << 20;
  reject(variable, "a whole number of MiB", "the default");
  return 0;
}

}  // namespace

Settings read_settings() {
  constexpr Offload::When whens[] = {Offload::never, Offload::always, Offload::if_faster};
  const Offload::When when = whens[choice_of("LOCKSTEP_BLAS_DEVICE", {"cpu", "gpu", "auto"})];
  const bool normwise = choice_of("LOCKSTEP_BLAS_ACCURACY", {"entrywise", "normwise"}) == 1;
  return {.options = {.accuracy = normwise ? Accuracy::normwise : Accuracy::entrywise,
                      .allow_residues = choice_of("LOCKSTEP_BLAS_RESIDUES", {"1", "0"}) == 0,
                      .offload = {.when = when,
                                  .memory = mebibytes_of("LOCKSTEP_BLAS_GPU_MIB"),
                                  .cpu_share = when == Offload::if_faster}},
          .logs = choice_of("LOCKSTEP_BLAS_LOG", {"0", "1"}) == 1};
}

}  // namespace lockstep::detail::blas
