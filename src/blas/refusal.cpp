#include "blas/refusal.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "blas/integers.hpp"
#include "blas/messages.hpp"
#include "core/argument_checks.hpp"
#include "core/formatted.hpp"

// The program's, or that of its BLAS. Defining one here would displace the latter. The position
// is passed in 64 bits, of which one for 32 reads the low half.
using Xerbla = void(const char* routine, const int* position, std::size_t routine_length);
extern "C" [[gnu::weak]] Xerbla xerbla_;     // NOLINT(readability-identifier-naming)
extern "C" [[gnu::weak]] Xerbla xerbla_64_;  // NOLINT(readability-identifier-naming)
static_assert(std::endian::native == std::endian::little);

namespace lockstep::detail::blas {

void Routine::refuse(int position, const std::string& cause) const {
  const bool is_suffixed = std::string_view(name).find("64") != std::string_view::npos;
  Xerbla* const report = is_suffixed && xerbla_64_ != nullptr ? xerbla_64_ : xerbla_;
  if (report == nullptr) return say(std::string(name) + ": " + cause);
  std::string fortran_name = formatted("{}{:5}", type, stem);
  for (char& letter : fortran_name) {
    letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
  }
  const std::int64_t wide_position = position;
  report(fortran_name.c_str(), reinterpret_cast<const int*>(&wide_position), fortran_name.size());
}

int Routine::check(std::initializer_list<Bound> bounds) const {
  const auto is_wide = [](const Bound& bound) { return !std::in_range<int>(bound.value); };
  for (const auto& [position, argument, value, least, most] : bounds) {
    if (value >= least && value <= most) continue;
    if (std::ranges::any_of(bounds, is_wide)) suggest_library_for(32);
    refuse(position,
           formatted("{} is {}; it must be at {}", argument, value,
                     value < least ? formatted("least {}", least) : formatted("most {}", most)));
    return position;
  }
  return 0;
}

bool is(char letter, const char* capitals) { return find_letter(&letter, capitals).has_value(); }

int Routine::check_letters(std::initializer_list<Option> options) const {
  if (!row_major) {
    refuse(0, "layout must be CblasRowMajor or CblasColMajor");
    return -1;
  }
  int position = 1;
  for (const auto& [argument, letter, choices] : options) {
    if (!is(letter, choices)) {
      refuse(position, wrong_letter(argument, std::string(1, letter).c_str(), choices));
      return position;
    }
    ++position;
  }
  return 0;
}

/// Only 32-bit integers that are read as 64 make a matrix larger than any address space.
Routine::Bound Routine::leading(int position, const char* argument, Array array, Index rows,
                                Index cols) const {
  constexpr Index most_entries = Index{1} << 46;
  if (row_major == true) std::swap(rows, cols);
  const Index most =
      std::max<Index>(most_entries / std::max<Index>(cols, 1), std::numeric_limits<int>::max());
  return {position, argument, array.leading, std::max<Index>(rows, 1), most};
}

}  // namespace lockstep::detail::blas
