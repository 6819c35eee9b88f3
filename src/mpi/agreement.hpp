#pragma once

#include <mpi.h>

#include <array>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "dense/level3/checks.hpp"

namespace lockstep::detail::mpi {

/// Throws Error unless an MPI call has succeeded. By default MPI ends the program first.
void require(int status);

/// Turns what goes wrong on one rank into the same Error on all. Any settle() meets any other, so a
/// rank that has failed goes straight to one. Nothing on that way needs memory.
class Agreement {
 public:
  Agreement(MPI_Comm communicator, const Checks& checks)
      : communicator_(communicator), checks_(checks) {}

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] const Checks& checks() const { return checks_; }

  /// Keeps what `work` throws for the next settle(), and returns whether it ran to its end. What an
  /// inner settle() throws passes through.
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& failure) {
      if (has_thrown_) throw;
      note(failure);
      return false;
    }
  }

  void expect_same(std::string what, Index value);

  /// For values that would mean nothing in a message.
  void expect_same_bytes(std::string what, std::span<const std::byte> bytes);
  template <class Value>
  void expect_same_bits(std::string what, const Value& value) {
    expect_same_bytes(std::move(what), std::as_bytes(std::span(&value, 1)));
  }

  /// All ranks call it together. Throws the failure of the lowest rank that has one, or else for
  /// the first value that differs.
  void settle() { static_cast<void>(least_of_all(0)); }

  /// It settles too.
  [[nodiscard]] Index least_of_all(Index value);

 private:
  struct Term {
    std::string what;
    Index value;
    bool is_readable;
  };

  void note(const std::exception& failure);
  [[noreturn]] void throw_failure_of(int rank);

  MPI_Comm communicator_;
  Checks checks_;
  bool has_failed_ = false;
  bool has_thrown_ = false;
  std::array<char, 1024> failure_{};
  std::vector<Term> terms_;
};

}  // namespace lockstep::detail::mpi
