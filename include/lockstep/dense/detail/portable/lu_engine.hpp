#pragma once

#include <string>
#include <utility>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/contract/lu/engine.hpp>

namespace lockstep::detail::lu {

/// Runs each pass as a Kokkos kernel, on its own instance of any space.
template <class Space, class T>
class PortableEngine final : public Engine<T> {
 public:
  explicit PortableEngine(Space space) : space_(std::move(space)) {}

  void run(const Queue& /*queue*/, const Pass<T>& pass) const override { std::visit(*this, pass); }

  void fetch(const Queue& /*queue*/, void* to, const void* from, std::size_t bytes) const override {
    copy_to_host(space_, static_cast<char*>(to), static_cast<const char*>(from), bytes);
  }

  template <class OnePass>
  void operator()(const OnePass& pass) const {
    static const std::string label = "Lockstep::lu::pass";
    for_each_index(label, space_, pass.count(), pass);
  }

 private:
  Space space_;
};

}  // namespace lockstep::detail::lu
