#pragma once

#include <cstddef>
#include <vector>

#include "kernels.hpp"

namespace lockstep::detail::cuda {

struct Card {
  int architecture;  ///< of the code that it runs
  int multiprocessors;
  std::size_t shared_bytes;  ///< that one block may have
};

/// Offers each tiling of a table, with the inner dimension whole or split, and launches them.
template <class T>
class TiledEngine final : public Engine<T> {
 public:
  TiledEngine(const char* name, const Card& card, std::vector<TileKernels> kernels);

  [[nodiscard]] EngineTraits traits() const override;
  void list_routes(const Queue& queue, const Product<T>& product,
                   const Offer& offer) const override;
  [[nodiscard]] Route route_of(const Queue& queue, const Update<T>& update) const override;
  [[nodiscard]] std::size_t scratch_bytes(const Queue& queue, Shape shape) const override;
  void multiply(const Queue& queue, const Product<T>& product, const Route& route,
                std::byte* scratch) const override;
  void update(const Queue& queue, const Update<T>& update) const override;
  void fan(const Queue& queue, const Fan<T>& fan) const override;

 private:
  [[nodiscard]] bool can_overlap() const { return card_.architecture >= 90; }

  const char* name_;
  Card card_;
  std::vector<TileKernels> kernels_;
  std::vector<Path> paths_;
};

}  // namespace lockstep::detail::cuda
