#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/contract/self_test.hpp>

#include "engine_config.hpp"

namespace lockstep::detail::gpu {

/// Offers each tiling of a table, with the inner dimension whole or split, and launches them.
template <class T>
class TiledEngine final : public Engine<T> {
 public:
  explicit TiledEngine(const EngineConfig& config);

  [[nodiscard]] EngineTraits traits() const override;
  void list_routes(const Queue& queue, const Product<T>& product,
                   const Offer& offer) const override;
  [[nodiscard]] Route route_of(const Queue& queue, const Update<T>& update) const override;
  [[nodiscard]] std::size_t scratch_bytes(const Queue& queue, Shape shape) const override;
  void multiply(const Queue& queue, const Product<T>& product, const Route& route,
                std::byte* scratch) const override;
  void update(const Queue& queue, const Update<T>& update) const override;
  void sum_quadrants(const Queue& queue, const QuadrantSums<T>& sums) const override;

 private:
  const char* name_;
  Card card_;
  std::vector<TileKernels> kernels_;
  std::vector<Path> paths_;
  std::unique_ptr<SelfTest> self_test_;
};

}  // namespace lockstep::detail::gpu
