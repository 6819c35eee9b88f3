#pragma once

// What a Balancer remembers of its loops.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <lockstep/core/detail/workspace_lease.hpp>
#include <lockstep/flow/detail/uneven/regroup_tuner.hpp>

namespace lockstep::detail {

/// The class of each position's last cost.
struct LastCosts {
  std::shared_ptr<void> memory;
  Index capacity = 0;
  Index known = 0;

  [[nodiscard]] std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory.get()); }

  /// To free a GPU's memory waits, so it leaves room to grow.
  void reserve(const Allocator& allocator, Index size) {
    if (size <= capacity) return;
    *this = {};
    memory = allocator.allocate(allocator.instance, size + size / 2);
    capacity = size + size / 2;
  }
};

template <class Space>
struct History {
  RegroupTuner<Space> sorting;
  LastCosts costs;
};

/// Its lock is never held while a body runs, which may itself call the Balancer.
class Histories {
 public:
  /// A label's history, for as long as the result lives. Null if another call has it. A loop that
  /// moves to another space or device begins anew.
  template <class Space>
  auto claim(std::string_view label, const Queue& queue) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[std::string(label)];
    const auto give_back = [this, &entry](History<Space>* history) {
      const std::scoped_lock again(mutex_);
      entry.is_sorting = history->sorting.pays();
      entry.is_claimed = false;
    };
    using Claim = std::unique_ptr<History<Space>, decltype(give_back)>;
    if (entry.is_claimed) return Claim(nullptr, give_back);
    if (entry.space != Space::name() || entry.device != queue.device) {
      entry = {std::make_shared<History<Space>>(), Space::name(), queue.device};
    }
    entry.is_claimed = true;
    return Claim(static_cast<History<Space>*>(entry.history.get()), give_back);
  }

  [[nodiscard]] bool is_sorting(std::string_view label) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(label);
    return found == entries_.end() || found->second.is_sorting;
  }

 private:
  struct Entry {
    std::shared_ptr<void> history;
    std::string_view space;
    int device = 0;
    bool is_claimed = false;
    bool is_sorting = true;
  };

  std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace lockstep::detail
