#pragma once

// Engines that pass their work on to real ones, and may fail on the way.

#include <atomic>
#include <memory>
#include <optional>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/leaf_engine.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/factor/routines.hpp>
#include <lockstep/dense/detail/level3/routines.hpp>

#include "support/environment.hpp"

namespace lockstep::test {

namespace lu = detail::lu;
using detail::Index;
using detail::LeafEngine;
using detail::Pass;
using detail::Queue;
using detail::Tasks;
using detail::Widths;

/// Fails one of the operations that it is told of.
class Saboteur {
 public:
  /// Counted from 0; a negative one is none.
  void aim_at(int operation) { left_ = operation; }
  [[nodiscard]] bool has_struck() const { return left_ < 0; }

  void operator()(const char* operation) {
    if (left_-- == 0) throw Error(std::string("sabotaged ") + operation);
  }

 private:
  std::atomic<int> left_ = -1;
};

template <class T>
class ProductProxy final : public detail::Engine<T> {
 public:
  ProductProxy(const detail::Engine<T>& real, Saboteur& saboteur)
      : real_(real), saboteur_(saboteur) {}

  [[nodiscard]] detail::EngineTraits traits() const override { return real_.traits(); }
  void list_routes(const Queue& queue, const detail::Product<T>& product,
                   const detail::Offer& offer) const override {
    real_.list_routes(queue, product, offer);
  }
  [[nodiscard]] detail::Route route_of(const Queue& queue,
                                       const detail::Update<T>& update) const override {
    return real_.route_of(queue, update);
  }
  [[nodiscard]] std::size_t scratch_bytes(const Queue& queue, detail::Shape shape) const override {
    return real_.scratch_bytes(queue, shape);
  }
  void multiply(const Queue& queue, const detail::Product<T>& product, const detail::Route& route,
                std::byte* scratch) const override {
    saboteur_("launch");
    real_.multiply(queue, product, route, scratch);
  }
  void update(const Queue& queue, const detail::Update<T>& update) const override {
    saboteur_("launch");
    real_.update(queue, update);
  }

 private:
  const detail::Engine<T>& real_;
  Saboteur& saboteur_;
};

/// The device's leaves with narrow panels, so that small matrices meet every level of the
/// algorithm. A plain one leaves out all that is tuned.
template <class T>
class LeafProxy final : public LeafEngine<T> {
  using Plain = LeafEngine<T>;

 public:
  explicit LeafProxy(bool is_plain = false) : is_plain_(is_plain) {}

  mutable Saboteur saboteur;

  void run(const Queue& queue, const Pass<T>& pass) const override {
    saboteur("launch");
    real_.run(queue, pass);
  }
  void fetch(const Queue& queue, void* to, const void* from, std::size_t bytes) const override {
    saboteur("copy");
    real_.fetch(queue, to, from, bytes);
  }
  [[nodiscard]] Widths lu_widths(const Queue& /*queue*/, Index /*cols*/) const override {
    return {4, 12, 48};
  }
  [[nodiscard]] Widths cholesky_widths(const Queue& /*queue*/, Index /*cols*/) const override {
    return {4, 12, 48};
  }
  [[nodiscard]] Widths qr_widths(const Queue& /*queue*/, Index /*rows*/,
                                 Index cols) const override {
    return {4, cols > 40 ? 16 : 12, 0};
  }
  [[nodiscard]] Index most_order(Index /*cols*/) const override { return 5; }
  [[nodiscard]] std::size_t scratch_bytes(const detail::Footprint& a) const override {
    return std::max(Plain::scratch_bytes(a), real_.scratch_bytes(a));
  }
  void factor(const Queue& queue, const lu::Leaf<T>& leaf, std::byte* scratch) const override {
    saboteur("launch");
    is_plain_ ? Plain::factor(queue, leaf, scratch) : real_.factor(queue, leaf, scratch);
  }
  bool factor_cholesky(const Queue& queue, const detail::cholesky::Leaf<T>& leaf,
                       std::byte* scratch) const override {
    saboteur("launch");
    return is_plain_ ? Plain::factor_cholesky(queue, leaf, scratch)
                     : real_.factor_cholesky(queue, leaf, scratch);
  }
  void factor_qr(const Queue& queue, const detail::qr::Leaf<T>& leaf,
                 std::byte* scratch) const override {
    is_plain_ ? Plain::factor_qr(queue, leaf, scratch) : real_.factor_qr(queue, leaf, scratch);
  }
  void swap(const Queue& queue, const lu::Swaps<T>& swaps, std::byte* scratch) const override {
    is_plain_ ? Plain::swap(queue, swaps, scratch) : real_.swap(queue, swaps, scratch);
  }
  void solve(const Queue& queue, const lu::Substitution<T>& job,
             std::byte* scratch) const override {
    is_plain_ ? Plain::solve(queue, job, scratch) : real_.solve(queue, job, scratch);
  }
  void run_together(const detail::Context<T>& context, Index count,
                    const Tasks<T>& tasks) const override {
    real_.run_together(context, count, tasks);
  }

 private:
  Queue queue_ = device().processor().queue();
  const LeafEngine<T>& real_ = *detail::best_backend<T>(queue_).leaves;
  bool is_plain_;
};

/// On the device's best back end, with other engines where they are given.
template <class T>
detail::Context<T> context_with(const LeafEngine<T>* leaves = nullptr,
                                const GemmOptions& options = {},
                                const detail::Engine<T>* engine = nullptr) {
  detail::Context<T> context = detail::tuned_context<T>(device().processor().queue(),
                                                        device().processor().allocator(), options);
  if (leaves == nullptr && engine == nullptr) return context;
  const detail::Backend<T>& real = *context.backend;
  const auto changed = std::make_shared<detail::Backend<T>>(detail::Backend<T>{
      engine != nullptr ? engine : real.engine, leaves != nullptr ? leaves : real.leaves,
      engine != nullptr ? nullptr : real.residue_engine});
  context.backend = changed.get();
  context.owner = changed;
  return context;
}

}  // namespace lockstep::test
