#include "mpi/agreement.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <utility>

#include <lockstep/core/error.hpp>

namespace lockstep::detail::mpi {

void require(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  throw Error(std::string("lockstep: MPI has failed: ") + text);
}

Agreement::Agreement(MPI_Comm communicator, const Checks& checks)
    : communicator_(communicator), checks_(checks) {
  const std::string routine = checks.message("");
  expect_same_bytes("the routine that is called", std::as_bytes(std::span(routine)));
}

void Agreement::attempt(const std::function<void()>& work) {
  if (!failure_) attempt_anyway(work);
}

void Agreement::attempt_anyway(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    if (!failure_) failure_ = error.what();
  }
}

void Agreement::expect_same(std::string what, Index value) {
  terms_.push_back({std::move(what), value, true});
}

void Agreement::expect_same_bytes(std::string what, std::span<const std::byte> bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which unlike std::hash is alike everywhere
  for (const std::byte each : bytes) hash = (hash ^ static_cast<unsigned>(each)) * 0x100000001b3;
  terms_.push_back({std::move(what), static_cast<Index>(hash), false});
}

void Agreement::settle() {
  // Of one length, whatever each rank has got to. The least complement is that of the greatest.
  constexpr std::size_t most_terms = 32;
  constexpr Index nobody = std::numeric_limits<Index>::max();
  std::array<Index, 2 * most_terms + 1> least{};
  const std::vector<Term> terms = std::exchange(terms_, {});
  for (std::size_t t = 0; t < terms.size(); ++t) {
    least.at(2 * t) = terms[t].value;
    least.at(2 * t + 1) = ~terms[t].value;
  }
  int rank = 0;
  require(MPI_Comm_rank(communicator_, &rank));
  least.back() = failure_ ? rank : nobody;
  require(MPI_Allreduce(MPI_IN_PLACE, least.data(), static_cast<int>(least.size()), MPI_INT64_T,
                        MPI_MIN, communicator_));

  if (least.back() != nobody) throw_failure_of(static_cast<int>(least.back()));
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const Index lowest = least[2 * t];
    const Index highest = ~least[2 * t + 1];
    if (lowest == highest) continue;
    const std::string range = ", from " + std::to_string(lowest) + " to " + std::to_string(highest);
    checks_.refuse(terms[t].what + " differs between ranks" + (terms[t].is_readable ? range : "") +
                   "; it must be the same on all");
  }
}

Index Agreement::least_of_all(Index value) const {
  require(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, communicator_));
  return value;
}

void Agreement::throw_failure_of(int rank) {
  std::string message = failure_.value_or("");
  auto length = static_cast<int>(message.size());
  require(MPI_Bcast(&length, 1, MPI_INT, rank, communicator_));
  message.resize(length);
  require(MPI_Bcast(message.data(), length, MPI_CHAR, rank, communicator_));
  throw Error(message + " (on rank " + std::to_string(rank) + ")");
}

}  // namespace lockstep::detail::mpi
