#pragma once

// What products need of a back end.

#include <cstddef>
#include <functional>
#include <span>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/cost.hpp>
#include <lockstep/dense/detail/contract/tasks.hpp>

namespace lockstep::detail {

using Offer = std::function<void(const Route&)>;

struct SelfTest;

struct EngineTraits {
  const char* name;
  int max_input_terms;  ///< longer sums are added up, by an Update, before multiply() sees them
  std::span<const Path> paths;
  bool sums_quadrants_in_one_pass = false;
  SelfTest* self_test = nullptr;  ///< if it must prove itself before it gets a caller's work
};

/// Engines take any strides, but are fastest when the targets' rows are adjacent. Extents are
/// positive. Work is ordered on the queue and may still be running on return.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual EngineTraits traits() const = 0;

  /// Offers at least one route, whatever the entries and their addresses. A CPU engine's routes for
  /// a product all give the same bits, whatever the queue's threads.
  virtual void list_routes(const Queue& queue, const Product<T>& product,
                           const Offer& offer) const = 0;
  [[nodiscard]] virtual Route route_of(const Queue& queue, const Update<T>& update) const = 0;

  /// Enough scratch for any route of any product of exactly this shape.
  [[nodiscard]] virtual std::size_t scratch_bytes(const Queue& /*queue*/, Shape /*shape*/) const {
    return 0;
  }

  virtual void multiply(const Queue& queue, const Product<T>& product, const Route& route,
                        std::byte* scratch) const = 0;
  virtual void update(const Queue& queue, const Update<T>& update) const = 0;
  virtual void sum_quadrants(const Queue& queue, const QuadrantSums<T>& sums) const {
    for (const auto& output : std::span(sums.outputs, sums.count)) {
      const auto block = Targets<T>::of(output.data, {1, sums.rows});
      update(queue, {sums.rows, sums.cols, block, sums.sum_for(output)});
    }
  }
};

}  // namespace lockstep::detail
