#pragma once

#include <cstddef>

#include "kernels.hpp"

namespace lockstep::cpu {

/// The cache blocking and the threads around a set of kernels. All threads share a packed panel of
/// B; each packs its own blocks of A. The inner dimension is never split between threads.
template <class T>
class BlockedEngine final : public detail::Engine<T> {
 public:
  explicit BlockedEngine(const Kernels<T>& kernels) : kernels_(kernels) {}

  [[nodiscard]] detail::EngineTraits traits() const override;
  [[nodiscard]] std::size_t scratch_bytes(const detail::Queue& queue,
                                          detail::Shape shape) const override;
  void multiply(const detail::Queue& queue, const detail::Product<T>& product,
                std::byte* scratch) const override;
  void update(const detail::Queue& queue, const detail::Update<T>& update) const override;

 private:
  Kernels<T> kernels_;
};

}  // namespace lockstep::cpu
