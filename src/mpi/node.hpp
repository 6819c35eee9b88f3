#pragma once

#include <vector>

#include "dense/factor/lu.hpp"
#include "dense/offload/link.hpp"
#include "mpi/agreement.hpp"
#include "mpi/messenger.hpp"
#include "mpi/part.hpp"

namespace lockstep::detail::mpi {

/// One rank's own side of a call: its processor, and its memory for panels and messages.
template <class T>
class Node {
 public:
  /// `panel` is the largest matrix that it will factor, or search for faults.
  Node(Agreement& agreement, Messenger& messenger, const Context<T>& context,
       const offload::Link* staging, const Footprint& panel);

  [[nodiscard]] Agreement& agreement() const { return agreement_; }
  [[nodiscard]] Messenger& messenger() const { return messenger_; }
  /// For products, with the options as the caller gave them.
  [[nodiscard]] const Context<T>& context() const { return context_; }
  /// For trsm and LU, with their scratch memory.
  [[nodiscard]] const SolverContext<T>& solver() const { return solver_; }
  [[nodiscard]] bool on_gpu() const { return context_.queue.kind == Queue::Kind::gpu; }

  /// Whether its products may run on a GPU.
  [[nodiscard]] bool is_fast() const {
    return on_gpu() || context_.options.offload.when != Offload::never;
  }

  /// A place in the memory, which exists once allocate() has been called.
  struct Room {
    Index offset;
  };
  Room ask_for(Index entries);
  [[nodiscard]] T* at(Room room) const {
    return reinterpret_cast<T*>(memory_.data()) + room.offset;
  }

  /// All ranks call it together, and settle. Then rooms are asked for afresh.
  void allocate(Index staged_entries);

  // Null unless messages are staged through host memory.
  [[nodiscard]] const offload::Link* staging() const { return stages_ ? link_ : nullptr; }
  [[nodiscard]] T* staged() const { return reinterpret_cast<T*>(pinned_.data()); }

  void wait();

  /// After a failure: waits for whatever still uses the memory.
  void come_to_rest() noexcept;

  /// Copies to the host, and waits.
  void fetch(void* to, const void* from, std::size_t bytes) const {
    context_.backend->leaves->fetch(context_.queue, to, from, bytes);
  }

  /// Copies to the processor's memory, and waits for that alone.
  void upload(void* to, const void* from, std::size_t bytes);

  /// A copy of some entries, which the next upload_lists() makes ready to run.
  struct Copy {
    Part<T> to;
    Part<const T> from;
    Index lists_at = 0;
  };

  /// Waits for the queue, and overwrites the lists of earlier copies.
  void upload_lists(std::initializer_list<std::vector<Copy>*> groups);

  // These are queued.
  void run(const std::vector<Copy>& copies);
  void copy(const Matrix<T>& to, const Matrix<const T>& from);
  void add(const Matrix<T>& to, const Matrix<const T>& from);
  void scale(const Matrix<T>& matrix, T factor);
  void subtract(const Matrix<T>& c, const Matrix<const T>& a, const Matrix<const T>& b,
                bool conjugates_a = false);

 private:
  Agreement& agreement_;
  Messenger& messenger_;
  Context<T> context_;
  const offload::Link* link_;
  bool stages_;
  Index asked_ = 0;
  SolverContext<T> solver_;
  WorkspaceLease lists_;
  Workspace for_mpi_;
  WorkspaceLease memory_;
  WorkspaceLease pinned_;
};

}  // namespace lockstep::detail::mpi
