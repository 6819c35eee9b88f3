#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <lockstep/core/detail/overlap.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {

/// The checks that all routines share. Each throws Error, in the name of one routine.
class ArgumentChecks {
 public:
  struct Named {
    const char* name;
    Footprint array;
  };

  explicit ArgumentChecks(const char* routine) : routine_(routine) {}

  [[nodiscard]] std::string message(const std::string& cause) const;
  [[noreturn]] void refuse(const std::string& cause) const;
  template <class First, class... Rest>
  [[noreturn]] void refuse(fmt::format_string<const First&, const Rest&...> cause,
                           const First& first, const Rest&... rest) const {
    refuse(formatted(cause, first, rest...));
  }

  /// As find_letter, but it refuses a text that begins with none of them.
  [[nodiscard]] int choice(const char* argument, const char* text, std::string_view letters) const;

  /// That all have memory, and that no entry which is written has a second name.
  void memory(std::initializer_list<Named> read, std::initializer_list<Named> written) const {
    memory_of(read, written);
  }
  void memory_of(std::span<const Named> read, std::span<const Named> written) const;

 private:
  const char* routine_;
};

/// Which of the capital `letters` the text begins with, in either case. As in the BLAS, that
/// decides, so "Transpose" is fine too.
std::optional<int> find_letter(const char* text, std::string_view letters);

/// What to tell of an argument that begins with none of them.
std::string wrong_letter(const char* argument, const char* text, std::string_view letters);

/// Such as "3 x 4".
std::string dimensions(Index rows, Index cols);

}  // namespace lockstep::detail
