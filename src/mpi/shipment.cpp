#include "mpi/shipment.hpp"

#include <limits>
#include <type_traits>
#include <utility>

namespace lockstep::detail::mpi {
namespace {

constexpr int tag = 0;  // a rank finishes one shipment before it begins the next

template <class T>
MPI_Datatype datatype() {
  constexpr bool is_single = std::is_same_v<RealOf<T>, float>;
  if (is_complex<T>) return is_single ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
  return is_single ? MPI_FLOAT : MPI_DOUBLE;
}

template <class T, class Like>
Part<T> packed_like(T* data, const Part<Like>& part) {
  return {packed_at(data, part.rows.count(), part.cols.count())};
}

int count_of(const std::vector<MPI_Request>& requests) { return static_cast<int>(requests.size()); }

}  // namespace

Relay::Relay(const Axis& axis, int root_part, int own_rank) {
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
Shipment<T>::Shipment(Node<T>& node, Index entries)
    : node_(node),
      communicator_(node.agreement().communicator()),
      capacity_(entries),
      room_(node.ask_for(entries)) {
  node.agreement().attempt([&] {
    if (entries <= std::numeric_limits<int>::max()) return;
    node.agreement().checks().refuse(
        "one step would move " + std::to_string(entries) +
        " entries, and MPI counts to 2^31; take smaller blocks or more ranks");
  });
  node.allocate(entries);
}

template <class T>
Index Shipment<T>::claim(Index entries) {
  if (claimed_ + entries > capacity_) throw Error("lockstep: a shipment has outgrown its buffer");
  return std::exchange(claimed_, claimed_ + entries);
}

template <class T>
typename Shipment<T>::Message Shipment<T>::message_for(T* packed, Index entries,
                                                       std::vector<int> destinations) {
  const Index offset = claim(entries);
  T* const home = packed != nullptr ? packed : node_.at(room_) + offset;
  return {home, node_.staging() != nullptr ? node_.staged() + offset : home,
          static_cast<int>(entries), std::move(destinations)};
}

template <class T>
void Shipment<T>::send(const Part<const T>& part, std::vector<int> ranks, const T* packed) {
  if (part.entries() == 0 || ranks.empty()) return;
  outgoing_.push_back(message_for(const_cast<T*>(packed), part.entries(), std::move(ranks)));
  if (packed == nullptr) before_.push_back({packed_like(outgoing_.back().home, part), part});
}

template <class T>
void Shipment<T>::receive(const Part<T>& part, int rank, std::vector<int> relays, T* packed) {
  if (part.entries() == 0) return;
  Message& message = incoming_.emplace_back(message_for(packed, part.entries(), std::move(relays)));
  message.source = rank;
  if (packed == nullptr) after_.push_back({part, packed_like<const T>(message.home, part)});
}

template <class T>
void Shipment<T>::send(const Part<const T>& part, std::vector<int> ranks) {
  send(part, std::move(ranks), part.packed());
}

template <class T>
void Shipment<T>::receive(const Part<T>& part, int rank, std::vector<int> relays) {
  receive(part, rank, std::move(relays), part.packed());
}

template <class T>
void Shipment<T>::exchange(const Part<T>& incoming, const Part<const T>& outgoing, int rank) {
  send(outgoing, {rank}, nullptr);
  receive(incoming, rank, {}, nullptr);
}

template <class T>
void Shipment<T>::copy(Part<T> to, Part<const T> from) {
  if (to.entries() > 0) before_.push_back({std::move(to), std::move(from)});
}

template <class T>
void Shipment<T>::hold(Part<T> to, Part<const T> from) {
  if (to.entries() == 0) return;
  const Part<T> held = packed_like(node_.at(room_) + claim(to.entries()), to);
  before_.push_back({held, std::move(from)});
  after_.push_back({std::move(to), held.read_only()});
}

template <class T>
void Shipment<T>::broadcast(std::span<int> numbers, int root) {
  require(MPI_Ibcast(numbers.data(), static_cast<int>(numbers.size()), MPI_INT, root, communicator_,
                     &others_.emplace_back()));
}

template <class T>
void Shipment<T>::dispatch() {
  node_.upload_lists({&before_, &after_});
  for (const Message& message : incoming_) {
    require(MPI_Irecv(message.wire, message.entries, datatype<T>(), message.source, tag,
                      communicator_, &arrivals_.emplace_back()));
  }
  node_.run(before_);
  if (outgoing_.empty()) return;
  node_.wait();
  if (node_.staging() == nullptr) return post_own_sends();
  node_.agreement().attempt([&] {
    for (const Message& message : outgoing_) {
      node_.staging()->copy(offload::Stream::down, message.wire, message.home,
                            {message.entries * sizeof(T)});
    }
  });
}

template <class T>
void Shipment<T>::post_sends(const Message& message) {
  for (const int rank : message.destinations) {
    require(MPI_Isend(message.wire, message.entries, datatype<T>(), rank, tag, communicator_,
                      &others_.emplace_back()));
  }
}

template <class T>
void Shipment<T>::post_own_sends() {
  if (outgoing_.empty()) return;
  if (const offload::Link* const link = node_.staging()) {
    node_.agreement().attempt_anyway([&] { link->wait(offload::Stream::down); });
  }
  for (const Message& message : std::exchange(outgoing_, {})) post_sends(message);
}

template <class T>
bool Shipment<T>::take_arrival(bool waits) {
  int which = MPI_UNDEFINED;
  int has_come = 1;
  require(waits ? MPI_Waitany(count_of(arrivals_), arrivals_.data(), &which, MPI_STATUS_IGNORE)
                : MPI_Testany(count_of(arrivals_), arrivals_.data(), &which, &has_come,
                              MPI_STATUS_IGNORE));
  if (has_come == 0 || which == MPI_UNDEFINED) return false;
  const Message& message = incoming_[which];
  post_sends(message);
  if (const offload::Link* const link = node_.staging()) {
    node_.agreement().attempt([&] {
      link->copy(offload::Stream::up, message.home, message.wire, {message.entries * sizeof(T)});
    });
  }
  return true;
}

template <class T>
void Shipment<T>::poll() {
  post_own_sends();
  while (take_arrival(false)) {
  }
  int unused = 0;
  require(MPI_Testall(count_of(others_), others_.data(), &unused, MPI_STATUSES_IGNORE));
}

template <class T>
void Shipment<T>::in_slices(Index cols, const std::function<void(Index, Index)>& work) {
  constexpr Index least_cols = 512;
  const bool is_whole = node_.is_fast() || allows_strassen(node_.tools().options);
  const Index slices = is_whole ? 1 : std::clamp<Index>(cols / least_cols, 1, 4);
  const Index each = round_up(ceil_div(cols, slices), 48);
  for (Index first = 0; first < cols; first += each) {
    if (!node_.on_gpu()) poll();
    work(first, lesser(each, cols - first));
  }
}

template <class T>
void Shipment<T>::finish() {
  post_own_sends();
  while (take_arrival(true)) {
  }
  require(MPI_Waitall(count_of(others_), others_.data(), MPI_STATUSES_IGNORE));
  if (const offload::Link* const link = node_.staging()) {
    node_.agreement().attempt_anyway([&] { link->wait(offload::Stream::up); });
  }
  node_.run(after_);
  claimed_ = 0;
  before_.clear();
  after_.clear();
  incoming_.clear();
  arrivals_.clear();
  others_.clear();
}

#define LOCKSTEP_INSTANTIATE(T) template class Shipment<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
