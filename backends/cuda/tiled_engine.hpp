#pragma once

#include <cstddef>
#include <vector>

#include "kernels.hpp"

namespace lockstep::cuda {

struct Card {
  int architecture;  ///< of the code that it runs
  int multiprocessors;
  std::size_t shared_bytes;  ///< that one block may have
};

/// Offers each tiling of a table, with the inner dimension whole or split, and launches them.
template <class T>
class TiledEngine final : public detail::Engine<T> {
 public:
  TiledEngine(const char* name, const Card& card, std::vector<TileKernels> kernels);

  [[nodiscard]] detail::EngineTraits traits() const override;
  void list_routes(const detail::Queue& queue, const detail::Product<T>& product,
                   const detail::Offer& offer) const override;
  [[nodiscard]] detail::Route route_of(const detail::Queue& queue,
                                       const detail::Update<T>& update) const override;
  [[nodiscard]] std::size_t scratch_bytes(const detail::Queue& queue,
                                          detail::Shape shape) const override;
  void multiply(const detail::Queue& queue, const detail::Product<T>& product,
                const detail::Route& route, std::byte* scratch) const override;
  void update(const detail::Queue& queue, const detail::Update<T>& update) const override;
  void fan(const detail::Queue& queue, const detail::Fan<T>& fan) const override;

 private:
  const char* name_;
  Card card_;
  std::vector<TileKernels> kernels_;
  std::vector<detail::Path> paths_;
};

}  // namespace lockstep::cuda
