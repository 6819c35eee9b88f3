#pragma once

#include <cstddef>

#include "paths.hpp"
#include "private_nest.hpp"
#include "routes.hpp"
#include "shared_nest.hpp"

namespace lockstep::cpu {

/// The engine interface, on the kernels of one instruction set.
template <class T>
class CpuEngine final : public detail::Engine<T> {
 public:
  explicit CpuEngine(const Kernels<T>& kernels)
      : kernels_(kernels), paths_(default_paths(kernels.isa, kernels.geometry)) {}

  [[nodiscard]] detail::EngineTraits traits() const override {
    return {.name = kernels_.name, .max_input_terms = detail::max_terms, .paths = paths_};
  }

  void list_routes(const detail::Queue& queue, const detail::Product<T>& product,
                   const detail::Offer& offer) const override {
    const ProductSummary summary = ProductSummary::of(product);
    const bool turned = runs_transposed(kernels_.geometry, summary);
    offer_routes(kernels_.geometry, turned ? summary.transposed() : summary, queue.threads, offer);
  }

  [[nodiscard]] detail::Route route_of(const detail::Queue& queue,
                                       const detail::Update<T>& update) const override {
    return update_route(kernels_.geometry, update.rows * update.cols,
                        update.source.count + update.factor.count, update.c.count, queue.threads);
  }

  [[nodiscard]] std::size_t scratch_bytes(const detail::Queue& queue, Shape shape) const override {
    return scratch_bound(kernels_.geometry, shape, queue.threads);
  }

  void multiply(const detail::Queue& /*queue*/, const detail::Product<T>& product,
                const detail::Route& route, std::byte* scratch) const override {
    if (runs_transposed(kernels_.geometry, ProductSummary::of(product))) {
      return run(product.transposed(), route, scratch);
    }
    run(product, route, scratch);
  }

  void update(const detail::Queue& queue, const detail::Update<T>& update) const override {
    // A thread takes whole columns, unless there are too few to share out evenly.
    run_team(route_of(queue, update).threads, [&](const Team& team) {
      if (update.cols >= 8 * team.size || update.cols >= update.rows) {
        const auto [first, last] = team.share(update.cols);
        return kernels_.update(update, {0, first, update.rows, last - first});
      }
      const auto [first, last] = team.share(ceil_div(update.rows, line_bytes));
      const Index row = first * line_bytes;
      kernels_.update(update, {row, 0, lesser(last * line_bytes, update.rows) - row, update.cols});
    });
  }

 private:
  void run(const detail::Product<T>& product, const detail::Route& route,
           std::byte* scratch) const {
    const Geometry& geometry = kernels_.geometry;
    const ProductSummary summary = ProductSummary::of(product);
    const Summation summation = summation_for(geometry, summary);
    const Grid grid = grid_for(geometry, product.shape, summation.splits, route.threads);
    const Schedule schedule = schedule_for(geometry, summary, summation, grid,
                                           static_cast<Nest>(route.path), route.threads);
    if (schedule.nest == Nest::shared) {
      run_team(route.threads, SharedNest<T>(kernels_, schedule, product, scratch));
    } else {
      run_team(route.threads, PrivateNest<T>(kernels_, schedule, product, scratch));
    }
  }

  Kernels<T> kernels_;
  Paths paths_;
};

}  // namespace lockstep::cpu
