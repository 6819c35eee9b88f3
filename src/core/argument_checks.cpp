#include "core/argument_checks.hpp"

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/core/detail/rank.hpp>
#include <lockstep/core/error.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {

void refuse_capture(const Queue& queue, const char* routine) {
  if (!queue.is_capturing) return;
  ArgumentChecks(routine).refuse(
      "the stream is being captured in a graph, and this call must wait for a result");
}

std::string dimensions(Index rows, Index cols) { return formatted("{} x {}", rows, cols); }

std::string ArgumentChecks::message(const std::string& cause) const {
  return std::string("lockstep::") + routine_ + ": " + cause;
}

void ArgumentChecks::refuse(const std::string& cause) const { throw Error(message(cause)); }

std::optional<int> find_letter(const char* text, std::string_view letters) {
  const char first = text == nullptr ? '\0' : text[0];
  const bool is_small = first >= 'a' && first <= 'z';
  const std::size_t found = letters.find(is_small ? static_cast<char>(first - 'a' + 'A') : first);
  return found == std::string_view::npos ? std::nullopt : std::optional(static_cast<int>(found));
}

std::string wrong_letter(const char* argument, const char* text, std::string_view letters) {
  std::string choices;
  for (const char letter : letters) {
    choices += letter == letters.front() ? "" : letter == letters.back() ? " or " : ", ";
    choices += {'"', letter, '"'};
  }
  return formatted("{} is {}; it must be {}", argument,
                   text == nullptr ? "null" : '"' + std::string(text) + '"', choices);
}

int ArgumentChecks::choice(const char* argument, const char* text, std::string_view letters) const {
  if (const auto found = find_letter(text, letters)) return *found;
  refuse(wrong_letter(argument, text, letters));
}

void ArgumentChecks::memory_of(std::span<const Named> read, std::span<const Named> written) const {
  for (const auto& list : {read, written}) {
    for (const auto& [name, array] : list) {
      if (array.data != nullptr || array.rows == 0 || array.cols == 0 || array.layers == 0) {
        continue;
      }
      refuse(std::string(name) + " is " + dimensions(array.rows, array.cols) +
             " but has no memory");
    }
  }
  for (const Named& each : written) {
    const Footprint& array = each.array;
    if (overlaps_itself(array)) {
      refuse(
          "{}'s strides, {}{} and {}, make some of its entries coincide; they must all be distinct",
          each.name, array.layers > 1 ? formatted("{}, ", array.layer_stride) : "",
          array.row_stride, array.col_stride);
    }
    const auto keep_apart = [&](const Named& other) {
      if (!overlap(array, other.array)) return;
      refuse(std::string(each.name) + " shares elements with " + other.name +
             "; they must be disjoint");
    };
    for (const Named& other : read) keep_apart(other);
    for (const Named* other = written.data(); other != &each; ++other) keep_apart(*other);
  }
}

void refuse_rank(const std::string& label, int rank, std::initializer_list<int> ranks) {
  throw Error(formatted("lockstep: the DynRankView \"{}\" has rank {}; it must have rank {}", label,
                        rank, joined(ranks, " or ")));
}

}  // namespace lockstep::detail
