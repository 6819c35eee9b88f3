#include "mpi/node.hpp"

#include <dlfcn.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "dense/offload/station.hpp"

namespace lockstep::detail::mpi {
namespace {

std::string_view setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

template <class T>
lu::Tools<T> without_workspace(lu::Tools<T> tools) {
  tools.options.workspace = nullptr;
  return tools;
}

template <class T>
const offload::Link* link_for(const lu::Tools<T>& tools, const Checks& checks) {
  if (tools.queue.kind == Queue::Kind::host) {
    // A wrong list of GPUs must be refused now, and not at the first product that is offloaded.
    const Offload& wish = tools.options.offload;
    if (wish.when == Offload::always ||
        (wish.when == Offload::if_faster && gpu::obstacle().empty())) {
      offload::Station::of(wish.devices.numbers(), tools.allocator);
    }
    return nullptr;
  }
  if (tools.queue.kind == Queue::Kind::other) {
    checks.refuse("the execution space must be one of the host, CUDA or HIP");
  }
  return &offload::Station::of({&tools.queue.device, 1}, tools.allocator).front()->link();
}

/// Pinned memory is pooled apart from the host's other workspaces.
Queue queue_for_pinned(int device) {
  return {.kind = Queue::Kind::host, .device = device, .id = 1};
}

Allocator pinned_allocator(const offload::Link* link, const Allocator& like) {
  const auto allocate = [](const void* instance, std::size_t bytes) {
    return static_cast<const offload::Link*>(instance)->allocate_pinned(bytes);
  };
  return {"pinned", link, allocate, like.at_finalize};
}

template <class T>
lu::Picked<T> picked(const Part<T>& part, const Index*& lists) {
  const auto take = [&](const Picks& picks) {
    return picks.list().empty() ? nullptr : std::exchange(lists, lists + picks.count());
  };
  const auto start = [](const Picks& picks) { return picks.list().empty() ? picks.first() : 0; };
  return {&part.matrix(start(part.rows), start(part.cols)), part.matrix.strides, take(part.rows),
          take(part.cols)};
}

}  // namespace

bool is_gpu_aware() {
  const std::string_view choice = setting("LOCKSTEP_MPI_GPU_AWARE");
  if (choice == "0" || choice == "1") return choice == "1";
  if (!choice.empty()) {
    throw Error("LOCKSTEP_MPI_GPU_AWARE is \"" + std::string(choice) + "\"; it must be 0 or 1");
  }
  if (setting("MPICH_GPU_SUPPORT_ENABLED") == "1") return true;  // Cray's
  // Of Open MPI and MPICH. They are looked up, as a program may run with another build than ours.
#if defined(LOCKSTEP_HAS_CUDA)
  const auto queries = {"MPIX_Query_cuda_support"};
#else
  const auto queries = {"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
#endif
  return std::ranges::any_of(queries, [](const char* name) {
    auto* const query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name));
    return query != nullptr && query() == 1;
  });
}

template <class T>
Node<T>::Node(Agreement& agreement, const lu::Tools<T>& tools, const offload::Link* staging,
              const Footprint& panel)
    : agreement_(agreement),
      tools_(without_workspace(tools)),
      link_(staging != nullptr ? staging : link_for(tools, agreement.checks())),
      stages_(staging != nullptr || (on_gpu() && !is_gpu_aware())),
      solver_(tools_, panel),
      lists_(nullptr, tools.queue, tools.allocator, sizeof(Index)),
      memory_(tools.options.workspace, tools.queue, tools.allocator),
      pinned_(nullptr, queue_for_pinned(tools.queue.device),
              pinned_allocator(link_, tools.allocator)) {}

template <class T>
typename Node<T>::Room Node<T>::ask_for(Index entries) {
  return {std::exchange(asked_, asked_ + round_up(entries, WorkspaceLease::alignment))};
}

template <class T>
void Node<T>::allocate(Index staged_entries) {
  agreement_.attempt([&] {
    memory_.reserve((std::exchange(asked_, 0) + 1) * sizeof(T));
    if (stages_) pinned_.reserve((staged_entries + 1) * sizeof(T));
  });
  agreement_.settle();
}

template <class T>
void Node<T>::wait() {
  if (on_gpu()) agreement_.attempt_anyway([&] { gpu::wait(tools_.queue); });
  if (on_gpu() || !tools_.own || lists_.data() == nullptr) return;
  // The portable engine's space may run behind the caller even on the host, and only this waits.
  Index unused = 0;
  agreement_.attempt_anyway(
      [&] { tools_.engine->fetch(tools_.queue, &unused, lists_.data(), sizeof unused); });
}

template <class T>
void Node<T>::upload(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  agreement_.attempt([&] {
    if (link_ == nullptr) return void(std::memcpy(to, from, bytes));
    link_->copy(offload::Stream::up, to, from, {bytes});
    link_->wait(offload::Stream::up);
  });
}

template <class T>
void Node<T>::upload_lists(std::initializer_list<std::vector<Copy>*> groups) {
  std::vector<Index> all;
  for (std::vector<Copy>* const group : groups) {
    for (Copy& each : *group) {
      each.lists_at = std::ssize(all);
      for (const Picks* picks : {&each.to.rows, &each.to.cols, &each.from.rows, &each.from.cols}) {
        all.insert(all.end(), picks->list().begin(), picks->list().end());
      }
    }
  }
  wait();
  const std::size_t bytes = all.size() * sizeof(Index);
  agreement_.attempt([&] { lists_.reserve(std::bit_ceil(bytes)); });
  upload(lists_.data(), all.data(), bytes);
}

template <class T>
void Node<T>::run(const std::vector<Copy>& copies) {
  agreement_.attempt([&] {
    for (const Copy& each : copies) {
      const Index* const first = reinterpret_cast<const Index*>(lists_.data()) + each.lists_at;
      const Index* lists = first;
      const lu::PickedCopy<T> pass{each.to.rows.count(), each.to.cols.count(),
                                   picked(each.to, lists), picked(each.from, lists)};
      if (lists != first) {
        tools_.engine->run(tools_.queue, pass);
      } else {
        solver_.copy({pass.to.data, pass.rows, pass.cols, pass.to.strides},
                     {pass.from.data, pass.rows, pass.cols, pass.from.strides});
      }
    }
  });
}

template <class T>
void Node<T>::copy(const Matrix<T>& to, const Matrix<const T>& from) {
  if (!is_empty(to)) agreement_.attempt([&] { solver_.copy(to, from); });
}

template <class T>
void Node<T>::add(const Matrix<T>& to, const Matrix<const T>& from) {
  agreement_.attempt([&] {
    tools_.products->engine->update(
        tools_.queue, {to.rows, to.cols, Targets<T>::of(to.data, to.strides, T(1), T(1)),
                       Sum<T>::of(from.data, from.strides)});
  });
}

template <class T>
void Node<T>::scale(const Matrix<T>& matrix, T factor) {
  agreement_.attempt([&] { solver_.scale(matrix, factor); });
}

template <class T>
void Node<T>::subtract(const Matrix<T>& c, const Matrix<const T>& a, const Matrix<const T>& b,
                       bool conjugates_a) {
  if (!is_empty(c)) agreement_.attempt([&] { solver_.subtract(c, a, b, conjugates_a); });
}

#define LOCKSTEP_INSTANTIATE(T) template class Node<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
