#include "mpi/agreement.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <new>
#include <string_view>
#include <utility>

#include <lockstep/core/error.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail::mpi {

void require(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  throw Error(std::string("lockstep: MPI has failed: ") + text);
}

namespace {

// Made at the start, as a copy needs no memory.
const Error without_memory(
    "lockstep: a rank has run out of memory");  // NOLINT(*-throwing-static-*)

}  // namespace

void Agreement::note(const std::exception& failure) {
  has_failed_ = true;
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  const std::string_view cause = is_memory ? without_memory.what() : failure.what();
  cause.copy(failure_.data(), failure_.size() - 1);
}

void Agreement::expect_same(std::string what, Index value) {
  terms_.push_back({std::move(what), value, true});
}

void Agreement::expect_same_bytes(std::string what, std::span<const std::byte> bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which unlike std::hash is alike everywhere
  for (const std::byte each : bytes) hash = (hash ^ static_cast<unsigned>(each)) * 0x100000001b3;
  terms_.push_back({std::move(what), static_cast<Index>(hash), false});
}

Index Agreement::least_of_all(Index value) {
  // Of one length, whatever each rank has got to. The least complement is that of the greatest.
  constexpr std::size_t most_terms = 32;
  constexpr Index nobody = std::numeric_limits<Index>::max();
  std::array<Index, 2 * most_terms + 2> least{};
  least[2 * most_terms] = value;
  const std::vector<Term> terms = std::exchange(terms_, {});
  for (std::size_t t = 0; t < terms.size(); ++t) {
    least.at(2 * t) = terms[t].value;
    least.at(2 * t + 1) = ~terms[t].value;
  }
  int rank = 0;
  require(MPI_Comm_rank(communicator_, &rank));
  least.back() = has_failed_ ? rank : nobody;
  require(MPI_Allreduce(MPI_IN_PLACE, least.data(), static_cast<int>(least.size()), MPI_INT64_T,
                        MPI_MIN, communicator_));

  if (least.back() != nobody) throw_failure_of(static_cast<int>(least.back()));
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const Index lowest = least[2 * t];
    const Index highest = ~least[2 * t + 1];
    if (lowest == highest) continue;
    has_thrown_ = true;
    const std::string range = formatted(", from {} to {}", lowest, highest);
    checks_.refuse(terms[t].what + " differs between ranks" + (terms[t].is_readable ? range : "") +
                   "; it must be the same on all");
  }
  return least[2 * most_terms];
}

void Agreement::throw_failure_of(int rank) {
  has_thrown_ = true;
  require(
      MPI_Bcast(failure_.data(), static_cast<int>(failure_.size()), MPI_CHAR, rank, communicator_));
  try {
    throw Error(formatted("{} (on rank {})", failure_.data(), rank));
  } catch (const std::bad_alloc&) {
    throw Error(without_memory);
  }
}

}  // namespace lockstep::detail::mpi
