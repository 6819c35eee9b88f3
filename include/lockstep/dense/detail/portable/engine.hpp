#pragma once

#include <string>
#include <utility>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/portable/kernel.hpp>

namespace lockstep::detail {

/// An Update as a Kokkos kernel. A CPU thread takes a stretch of a column; a GPU thread one entry.
template <class Space, class T>
struct UpdateKernel {
  static constexpr Index stretch = runs_on_host<Space> ? 4096 : 1;

  Update<T> update;
  Index stretches_per_column = ceil_div(update.rows, stretch);

  KOKKOS_FUNCTION void operator()(Index task) const {
    const Update<T> local = update;  // which no store through a pointer can change
    const Index first = task % stretches_per_column * stretch;
    const Index j = task / stretches_per_column;
    for (Index i = first; i < lesser(first + stretch, local.rows); ++i) local(i, j);
  }
};

/// The engine for any execution space and scalar type. It launches on its own instance of the
/// space, which is the one that the queue describes.
template <class Space, class T>
class PortableEngine final : public Engine<T> {
 public:
  explicit PortableEngine(Space space) : space_(std::move(space)) {}

  [[nodiscard]] EngineTraits traits() const override {
    // Rough figures: with one route, they only decide the depth of Strassen.
    constexpr double product = runs_on_host<Space> ? 3e-10 : 1e-13;
    constexpr double byte = runs_on_host<Space> ? 1e-10 : 5e-13;
    constexpr Costs costs{.calls = 5e-6, .products = product, .far_bytes = byte};
    static constexpr Path paths[] = {{"tiles", costs}, {"update", costs}};
    return {.name = "portable", .max_input_terms = 1, .paths = paths};
  }

  void list_routes(const Queue& queue, const Product<T>& product,
                   const Offer& offer) const override {
    const auto entries = static_cast<double>(product.shape.m * product.shape.n);
    const double products =
        entries * static_cast<double>(product.shape.k) * parts_of<T> * parts_of<T>;
    offer({.demand = {.calls = 1,
                      .products = products / queue.threads,
                      .far_bytes = entries * product.c.passes() * sizeof(T)}});
  }

  [[nodiscard]] Route route_of(const Queue& /*queue*/, const Update<T>& update) const override {
    return {.path = 1, .demand = {.calls = 1, .far_bytes = update.bytes()}};
  }

  void multiply(const Queue& /*queue*/, const Product<T>& product, const Route& /*route*/,
                std::byte* /*scratch*/) const override {
    PortableKernel<Space, T>::launch(space_, product);
  }

  void update(const Queue& /*queue*/, const Update<T>& update) const override {
    static const std::string label = "Lockstep::gemm::update";
    const UpdateKernel<Space, T> kernel{update};
    for_each_index(label, space_, kernel.stretches_per_column * update.cols, kernel);
  }

 private:
  Space space_;
};

}  // namespace lockstep::detail
