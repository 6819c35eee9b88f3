#include "blas/integers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>

#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "core/formatted.hpp"

namespace lockstep::detail::blas {
namespace {

Warning other_integers;

std::string library_for(int bits) {
  return bits == 64 ? "liblockstep_blas64.so" : "liblockstep_blas.so";
}

/// Of the BLAS that supplies the caller's other routines, or 0 if there is none. That is asked for
/// the largest of a number of entries that is 2 in 32 bits, and negative in 64.
std::size_t other_blas_integer_bytes(const void* caller) {
  using Isamax = int(const std::int64_t*, const float*, const std::int64_t*);
  auto* const isamax = reinterpret_cast<Isamax*>(routine_for(caller, "isamax_"));
  if (isamax == nullptr) return 0;
  const std::int64_t count = 2 - (std::int64_t{1} << 32);
  const std::int64_t stride = 1;
  const float entries[] = {1, 2};
  return isamax(&count, entries, &stride) == 2 ? 4 : 8;
}

}  // namespace

void require_integers_of(std::size_t bytes, const void* caller,
                         std::initializer_list<const void*> integers) {
  const auto stop = [&](const std::string& evidence) {
    say(
        formatted("this library takes {}-bit integers, but {}. A program, its BLAS and this "
                  "library must all agree; for the other size, use {}",
                  8 * bytes, evidence, library_for(bytes == 8 ? 32 : 64)));
    std::abort();
  };
  const auto is_misaligned = [](const void* integer) {
    return reinterpret_cast<std::uintptr_t>(integer) % 8 == 4;
  };
  if (bytes == 8 && std::ranges::any_of(integers, is_misaligned)) {
    stop("the arguments lie in memory as 32-bit ones do");
  }

  static std::atomic<bool> is_checked = false;  // with no lock, which a fork could copy
  if (is_checked) return;
  if (const std::size_t other = other_blas_integer_bytes(caller); other != 0 && other != bytes) {
    stop(formatted("the BLAS beside it takes {}-bit ones", 8 * other));
  }
  is_checked = true;
}

void suggest_library_for(int bits) {
  other_integers.once(formatted(
      "the arguments look like {}-bit integers; if they are, use {} under the plain names", bits,
      library_for(bits)));
}

bool PivotList::are_rows_of(Index n) const {
  const auto is_row = [&](Index row) { return row >= 1 && row <= n; };
  if (narrow_ != nullptr) {
    if (std::all_of(narrow_, narrow_ + n, is_row)) return true;
    if (n > 1 && is_row(narrow_[0]) && narrow_[1] == 0) suggest_library_for(64);
    return false;
  }
  if (std::all_of(wide_, wide_ + n, is_row)) return true;
  if (is_row(wide_[0] >> 32) && is_row(wide_[0] & 0xffff'ffff)) suggest_library_for(32);
  return false;
}

int* PivotList::for_reading(Index count) {
  int* const pivots = for_writing(count);
  if (wide_ != nullptr) std::copy_n(wide_, count, pivots);
  return pivots;
}

int* PivotList::for_writing(Index count) {
  if (wide_ == nullptr) return narrow_;
  copy_.resize(count);
  return copy_.data();
}

void PivotList::deliver() const { std::ranges::copy(copy_, wide_); }

}  // namespace lockstep::detail::blas
