#pragma once

#include <string>
#include <utility>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/contract/leaf_engine.hpp>

namespace lockstep::detail {

/// Runs each pass as a Kokkos kernel, on its own instance of any space.
template <class Space, class T>
class PortableLeafEngine final : public LeafEngine<T> {
 public:
  explicit PortableLeafEngine(Space space) : space_(std::move(space)) {}

  void run(const Queue& /*queue*/, const Pass<T>& pass) const override { std::visit(*this, pass); }

  void fetch(const Queue& /*queue*/, void* to, const void* from, std::size_t bytes) const override {
    copy_to_host(space_, static_cast<char*>(to), static_cast<const char*>(from), bytes);
  }

  template <class OnePass>
  void operator()(const OnePass& pass) const {
    static const std::string label = "Lockstep::solver::pass";
    for_each_index(label, space_, pass.count(), pass);
  }

 private:
  Space space_;
};

}  // namespace lockstep::detail
