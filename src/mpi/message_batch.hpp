#pragma once

#include <span>
#include <vector>

#include "mpi/node.hpp"

namespace lockstep::detail::mpi {

/// A rank's place in the binomial tree by which one part of an axis reaches the others.
struct BroadcastTree {
  int parent = -1;  ///< a rank, or -1 at the root
  std::vector<int> children;

  BroadcastTree(const Axis& axis, int root_part, int own_rank);
};

/// Messages that travel together, while the caller computes. Name them, dispatch() and
/// finish(); then it can be used again. Empty parts are left out. Two messages between
/// the same ranks arrive in the order in which both named them.
template <class T>
class MessageBatch {
 public:
  /// For at most so many entries in all, where a part counts once however many get it. It makes
  /// the node allocate, so it comes after the other requests for room, and on all ranks together.
  MessageBatch(Node<T>& node, Index entries);

  void send(const Part<const T>& part, std::vector<int> ranks);

  /// It passes the message on to `relays` as soon as it has come.
  void receive(const Part<T>& part, int rank, std::vector<int> relays = {});

  /// Both with one rank, where the parts may overlap each other and those of other exchanges.
  void exchange(const Part<T>& incoming, const Part<const T>& outgoing, int rank);

  /// Within this rank, at dispatch.
  void copy(Part<T> to, Part<const T> from);

  /// Within this rank, as a message would go: read at dispatch, and written at the finish.
  void hold(Part<T> to, Part<const T> from);

  /// Down a tree, in host memory. They take no more room than the batch's entries.
  void broadcast(std::span<int> numbers, const BroadcastTree& tree);

  /// Waits for the work that is queued. What is sent must not change before finish(), and what is
  /// received must not be used.
  void dispatch();

  /// Calls work(first, count) for stretches of `cols` columns. Most MPIs only move messages on
  /// when they are called, so on a CPU there are several, and it does that between them.
  void in_slices(Index cols, const std::function<void(Index first, Index count)>& work);

  /// Later work on the queue sees what has come.
  void finish();

  void deliver() {
    dispatch();
    finish();
  }

 private:
  struct Message {
    T* home;                 ///< in the processor's memory; null for a broadcast
    Messenger::Buffer wire;  ///< which MPI is given
    std::vector<int> destinations;
    int source = -1;
  };

  /// The next stretch of the buffer.
  Index claim(Index entries);

  // `packed` is where the part lies if it needs no buffer.
  Message message_for(T* packed, Index entries, std::vector<int> destinations);
  void send(const Part<const T>& part, std::vector<int> ranks, const T* packed);
  void receive(const Part<T>& part, int rank, std::vector<int> relays, T* packed);

  void post_sends(const Message& message);
  void post_own_sends();

  void take_arrivals(bool waits);

  Node<T>& node_;
  Messenger& messenger_;
  Index capacity_;
  typename Node<T>::Room room_;

  Index claimed_ = 0;
  std::vector<typename Node<T>::Copy> before_;
  std::vector<typename Node<T>::Copy> after_;
  std::vector<Message> outgoing_;
  std::vector<Message> incoming_;
};

}  // namespace lockstep::detail::mpi
