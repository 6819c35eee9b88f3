#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace lockstep::detail::mpi {

/// Thrown in place of a wait that might never end, as another rank has failed.
struct Abandoned {};

/// The point-to-point messages of one call. A rank that fails raises an alarm, which ends every
/// other's wait, and then all clear what is in flight. Neither step needs memory.
class Messenger {
 public:
  /// Messages of one kind between the same ranks arrive in the order in which both posted them.
  enum Kind { entries, pivots, alarm };

  struct Buffer {
    void* data;
    int count;
    Kind kind = entries;
  };

  Messenger(MPI_Comm communicator, MPI_Datatype entry_type)
      : communicator_(communicator), entry_type_(entry_type) {}

  /// Makes room for its counts.
  void prepare();

  /// All ranks open it together, with memory that any one message to them fits in.
  void open(void* spare) noexcept { spare_ = spare; }
  void close() noexcept { spare_ = nullptr; }

  void send(const Buffer& buffer, int rank);

  /// Receives are numbered from 0, until wait_for_sends() has returned.
  void receive(const Buffer& buffer, int rank);

  /// The number of a receive that has ended, if there is one. With `waits`, nothing means that all
  /// have.
  std::optional<int> next_arrival(bool waits);

  void push_sends();
  void wait_for_sends();

  void raise_alarm();

  /// After a failure, by all ranks together. Then no message is left.
  void drain();

 private:
  [[nodiscard]] MPI_Datatype type_of(int kind) const;
  void listen_for_alarm() const;

  MPI_Comm communicator_;
  MPI_Datatype entry_type_;
  void* spare_ = nullptr;
  std::vector<MPI_Request> sends_;
  std::vector<MPI_Request> receives_;
  std::vector<std::int64_t> sent_;  ///< to each rank
  std::int64_t received_ = 0;
};

}  // namespace lockstep::detail::mpi
