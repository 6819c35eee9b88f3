#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include <lockstep/flow/detail/uneven/regroup_tuner.hpp>

namespace lockstep::detail {

/// One for all types, as Kokkos does not guard its list of hooks.
inline std::mutex refill_tuners_mutex;

/// Whether refill pays for one type of work on a GPU: for each label and device, and for sizes
/// within about a factor of four.
template <class Space, class Work>
class RefillTuners {
 public:
  /// Calls run(refills).
  template <class Run>
  static void take_turn(const std::string& name, const Space& space, const Queue& queue, Index size,
                        const Run& run) {
    const std::scoped_lock lock(refill_tuners_mutex);
    static auto& all = *new RefillTuners;  // Kokkos may be finalised after static objects are gone
    if (all.tuners_.size() > most_tuners) all.tuners_.clear();
    const auto size_class = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size)) / 2);
    all.tuners_[{name, queue.device, size_class}].take_turn(space, queue, size, run);
  }

 private:
  /// A program that makes up a label for every call must not grow without end.
  static constexpr std::size_t most_tuners = 1024;

  /// The timers must go before a program can reset its devices.
  RefillTuners() {
    Kokkos::push_finalize_hook([this] { tuners_.clear(); });
  }

  std::map<std::tuple<std::string, int, int>, RegroupTuner<Space>> tuners_;
};

}  // namespace lockstep::detail
