#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <lockstep/flow/detail/launch/global_sort.hpp>
#include <lockstep/flow/detail/uneven/costs.hpp>
#include <lockstep/flow/detail/uneven/history.hpp>
#include <lockstep/flow/detail/uneven/policy_loop.hpp>

namespace lockstep {

/// Runs loops whose elements differ in cost, with like elements side by side. It remembers each
/// label's costs from one call to the next, and whether sorting has paid. The order changes no
/// result, and no call waits for a GPU. docs/guides/uneven-loops.md is the guide.
///
/// Like a View, it shares its memory with its copies, and must be gone before Kokkos is finalised.
class Balancer {
 public:
  /// Kokkos::parallel_for over a RangePolicy or an MDRangePolicy, for a body that returns a count
  /// of its work. Those elements that were dearest in the last call run first.
  template <class Policy, class Body>
  void parallel_for(std::string_view label, const Policy& policy, const Body& body) const {
    using namespace detail;
    const auto& space = policy.space();
    const PolicyBody<Policy, Body> loop(policy, body);
    const Index size = loop.box.grid.size;
    const Queue queue = queue_of(space);
    const auto run = [&](const Index* order, std::uint8_t* costs) {
      run_policy_loop<CostClass>(name_of(label), space, loop, order, costs);
    };
    if (size == 0) return;
    const auto history = histories_->claim<typename Policy::execution_space>(label, queue);
    // A graph could outlive the costs.
    if (!history || queue.is_capturing) return run(nullptr, nullptr);

    LastCosts& costs = history->costs;
    costs.reserve(allocator_of(space), size);
    const auto run_and_record = [&](const Index* order) {
      const bool records = history->sorting.may_pay();
      run(order, records ? costs.data() : nullptr);
      if (records) costs.known = size;
    };
    if (costs.known == 0 && history->sorting.may_pay()) return run_and_record(nullptr);
    history->sorting.take_turn(space, queue, size, [&](bool sorts) {
      if (!sorts) return run_and_record(nullptr);
      const Sort<Policy> sort(space, size);
      const PredictPaths<PolicyTraits<Policy>::rank> predict{
          costs.data(), lesser(costs.known, size), loop.box.grid.packed(), sort.paths()};
      for_each_index("Lockstep::regroup::paths", space, size, predict);
      run_and_record(sort.run(space));
    });
  }

  /// The same, but elements of equal key(indices...) run together, and the body need return
  /// nothing. A key is an integer or an enum, or a real number, of which only the magnitude counts.
  template <class Policy, class Key, class Body>
  void parallel_for(std::string_view label, const Policy& policy, const Key& key,
                    const Body& body) const {
    using namespace detail;
    const auto& space = policy.space();
    const PolicyBody<Policy, Body> loop(policy, body);
    const Index size = loop.box.grid.size;
    const auto run = [&](bool sorts) {
      std::optional<Sort<Policy>> sort;
      if (sorts) {
        run_policy_loop<PathOfKey>("Lockstep::regroup::paths", space,
                                   PolicyBody<Policy, Key>(policy, key), nullptr,
                                   sort.emplace(space, size).paths());
      }
      run_policy_loop<void>(name_of(label), space, loop, sorts ? sort->run(space) : nullptr,
                            static_cast<char*>(nullptr));
    };
    if (size == 0) return;
    const Queue queue = queue_of(space);
    const auto history = histories_->claim<typename Policy::execution_space>(label, queue);
    history ? history->sorting.take_turn(space, queue, size, run) : run(false);
  }

  /// False once that loop has been found to run faster as its elements lie.
  [[nodiscard]] bool is_sorting(std::string_view label) const {
    return histories_->is_sorting(label);
  }

 private:
  template <class Policy>
  using Sort = detail::GlobalSort<typename Policy::execution_space, detail::balanced_paths>;

  static std::string name_of(std::string_view label) {
    return "Lockstep::Balancer::" + std::string(label);
  }

  std::shared_ptr<detail::Histories> histories_ = std::make_shared<detail::Histories>();
};

}  // namespace lockstep
