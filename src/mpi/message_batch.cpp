#include "mpi/message_batch.hpp"

#include <limits>
#include <utility>

#include <lockstep/dense/detail/level3/planner.hpp>

namespace lockstep::detail::mpi {
namespace {

template <class T, class Like>
Part<T> packed_like(T* data, const Part<Like>& part) {
  return {packed_at(data, part.rows.count(), part.cols.count())};
}

}  // namespace

BroadcastTree::BroadcastTree(const Axis& axis, int root_part, int own_rank) {
  const int place = (axis.own - root_part + axis.parts) % axis.parts;
  const auto rank_at = [&](int other) {
    return own_rank + ((other + root_part) % axis.parts - axis.own) * axis.rank_stride;
  };
  for (int reach = 1; reach < axis.parts; reach *= 2) {
    if (place >= reach && place < 2 * reach) parent = rank_at(place - reach);
    if (place < reach && place + reach < axis.parts) children.push_back(rank_at(place + reach));
  }
}

template <class T>
MessageBatch<T>::MessageBatch(Node<T>& node, Index entries)
    : node_(node), messenger_(node.messenger()), capacity_(entries), room_(node.ask_for(entries)) {
  if (entries > std::numeric_limits<int>::max()) {
    node.agreement().checks().refuse(
        "one step would move {} entries, and MPI counts to 2^31; take smaller blocks or more ranks",
        entries);
  }
  node.allocate(entries);
  messenger_.open(node.staging() != nullptr ? node.staged() : node.at(room_));
}

template <class T>
Index MessageBatch<T>::claim(Index entries) {
  if (claimed_ + entries > capacity_) {
    throw Error("lockstep: a batch of messages has outgrown its buffer");
  }
  return std::exchange(claimed_, claimed_ + entries);
}

template <class T>
typename MessageBatch<T>::Message MessageBatch<T>::message_for(T* packed, Index entries,
                                                               std::vector<int> destinations) {
  const Index offset = claim(entries);
  T* const home = packed != nullptr ? packed : node_.at(room_) + offset;
  T* const wire = node_.staging() != nullptr ? node_.staged() + offset : home;
  return {home, {wire, static_cast<int>(entries)}, std::move(destinations)};
}

template <class T>
void MessageBatch<T>::send(const Part<const T>& part, std::vector<int> ranks, const T* packed) {
  if (part.entries() == 0 || ranks.empty()) return;
  outgoing_.push_back(message_for(const_cast<T*>(packed), part.entries(), std::move(ranks)));
  if (packed == nullptr) before_.push_back({packed_like(outgoing_.back().home, part), part});
}

template <class T>
void MessageBatch<T>::receive(const Part<T>& part, int rank, std::vector<int> relays, T* packed) {
  if (part.entries() == 0) return;
  Message& message = incoming_.emplace_back(message_for(packed, part.entries(), std::move(relays)));
  message.source = rank;
  if (packed == nullptr) after_.push_back({part, packed_like<const T>(message.home, part)});
}

template <class T>
void MessageBatch<T>::send(const Part<const T>& part, std::vector<int> ranks) {
  send(part, std::move(ranks), part.packed());
}

template <class T>
void MessageBatch<T>::receive(const Part<T>& part, int rank, std::vector<int> relays) {
  receive(part, rank, std::move(relays), part.packed());
}

template <class T>
void MessageBatch<T>::exchange(const Part<T>& incoming, const Part<const T>& outgoing, int rank) {
  send(outgoing, {rank}, nullptr);
  receive(incoming, rank, {}, nullptr);
}

template <class T>
void MessageBatch<T>::copy(Part<T> to, Part<const T> from) {
  if (to.entries() > 0) before_.push_back({std::move(to), std::move(from)});
}

template <class T>
void MessageBatch<T>::hold(Part<T> to, Part<const T> from) {
  if (to.entries() == 0) return;
  const Part<T> held = packed_like(node_.at(room_) + claim(to.entries()), to);
  before_.push_back({held, std::move(from)});
  after_.push_back({std::move(to), held.read_only()});
}

template <class T>
void MessageBatch<T>::broadcast(std::span<int> numbers, const BroadcastTree& tree) {
  const Messenger::Buffer wire{numbers.data(), static_cast<int>(numbers.size()), Messenger::pivots};
  if (tree.parent < 0) return post_sends({nullptr, wire, tree.children});
  incoming_.push_back({nullptr, wire, tree.children, tree.parent});
}

template <class T>
void MessageBatch<T>::dispatch() {
  node_.upload_lists({&before_, &after_});
  for (const Message& message : incoming_) messenger_.receive(message.wire, message.source);
  node_.run(before_);
  if (outgoing_.empty()) return;
  node_.wait();
  if (node_.staging() == nullptr) return post_own_sends();
  for (const Message& message : outgoing_) {
    node_.staging()->copy(offload::Stream::down, message.wire.data, message.home,
                          {message.wire.count * sizeof(T)});
  }
}

template <class T>
void MessageBatch<T>::post_sends(const Message& message) {
  for (const int rank : message.destinations) messenger_.send(message.wire, rank);
}

template <class T>
void MessageBatch<T>::post_own_sends() {
  if (outgoing_.empty()) return;
  if (const offload::Link* const link = node_.staging()) link->wait(offload::Stream::down);
  for (const Message& message : std::exchange(outgoing_, {})) post_sends(message);
}

template <class T>
void MessageBatch<T>::take_arrivals(bool waits) {
  post_own_sends();
  while (const std::optional<int> which = messenger_.next_arrival(waits)) {
    const Message& message = incoming_[*which];
    post_sends(message);
    if (node_.staging() == nullptr || message.home == nullptr) continue;
    node_.staging()->copy(offload::Stream::up, message.home, message.wire.data,
                          {message.wire.count * sizeof(T)});
  }
}

template <class T>
void MessageBatch<T>::in_slices(Index cols, const std::function<void(Index, Index)>& work) {
  constexpr Index least_cols = 512;
  const bool is_whole = node_.is_fast() || allows_strassen(node_.context().options);
  const Index slices = is_whole ? 1 : std::clamp<Index>(cols / least_cols, 1, 4);
  const Index each = round_up(ceil_div(cols, slices), 48);
  for (Index first = 0; first < cols; first += each) {
    if (!node_.on_gpu()) {
      take_arrivals(false);
      messenger_.push_sends();
    }
    work(first, lesser(each, cols - first));
  }
}

template <class T>
void MessageBatch<T>::finish() {
  take_arrivals(true);
  messenger_.wait_for_sends();
  if (const offload::Link* const link = node_.staging()) link->wait(offload::Stream::up);
  node_.run(after_);
  claimed_ = 0;
  before_.clear();
  after_.clear();
  incoming_.clear();
}

#define LOCKSTEP_INSTANTIATE(T) template class MessageBatch<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
