#pragma once

#include <mpi.h>

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dense/checks.hpp"

namespace lockstep::detail::mpi {

/// Throws Error unless an MPI call has succeeded. By default MPI ends the program first.
void require(int status);

/// Turns what goes wrong on one rank into the same Error on all. A rank that has failed skips its
/// own work, but must go on sending and receiving until the next settle(), so that none waits.
class Agreement {
 public:
  Agreement(MPI_Comm communicator, const Checks& checks);

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] const Checks& checks() const { return checks_; }
  [[nodiscard]] bool has_failed() const { return failure_.has_value(); }

  /// Does nothing after a failure.
  void attempt(const std::function<void()>& work);
  void attempt_anyway(const std::function<void()>& work);

  void expect_same(std::string what, Index value);

  /// For values that would mean nothing in a message.
  void expect_same_bytes(std::string what, std::span<const std::byte> bytes);
  template <class Value>
  void expect_same_bits(std::string what, const Value& value) {
    expect_same_bytes(std::move(what), std::as_bytes(std::span(&value, 1)));
  }

  /// All ranks call it together. Throws the failure of the lowest rank that has one, or else for
  /// the first value that differs.
  void settle();

  /// Likewise together.
  [[nodiscard]] Index least_of_all(Index value) const;

 private:
  struct Term {
    std::string what;
    Index value;
    bool is_readable;
  };

  [[noreturn]] void throw_failure_of(int rank);

  MPI_Comm communicator_;
  Checks checks_;
  std::optional<std::string> failure_;
  std::vector<Term> terms_;
};

}  // namespace lockstep::detail::mpi
