#include "blas/refusal.hpp"

#include <cstddef>

#include "blas/messages.hpp"

// The program's, or that of its BLAS. Defining one here would displace the latter.
extern "C" [[gnu::weak]] void xerbla_(  // NOLINT(readability-identifier-naming)
    const char* routine, const int* position, std::size_t routine_length);

namespace lockstep::detail::blas {

void Routine::refuse(int position, const std::string& cause) const {
  if (xerbla_ == nullptr) return say(std::string(name) + ": " + cause);
  std::string fortran_name = static_cast<char>(type - 'a' + 'A') + std::string(stem);
  fortran_name.resize(6, ' ');
  xerbla_(fortran_name.c_str(), &position, fortran_name.size());
}

int Routine::check(std::initializer_list<Bound> bounds) const {
  for (const auto& [position, argument, value, least] : bounds) {
    if (value >= least) continue;
    refuse(position, argument + (" is " + std::to_string(value)) + "; it must be at least " +
                         std::to_string(least));
    return position;
  }
  return 0;
}

}  // namespace lockstep::detail::blas
