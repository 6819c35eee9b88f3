#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

#include <lockstep/dense/detail/contract/self_test.hpp>

#include "hip/mfma_tile.hpp"
#include "hip/wavefront_model.hpp"

namespace lockstep::test {

using detail::Index;

/// Offers each row of the HIP engine's table as a route, and the first with k in two parts too.
template <class T>
class ModelEngine final : public detail::Engine<T> {
  using Major = detail::gpu::Major;
  using Arguments = detail::gpu::GemmArguments<T>;
  static constexpr auto& tilings = detail::gpu::hip::mfma_tilings<T>;

 public:
  explicit ModelEngine(ResultLayout layout) : layout_(layout) {
    for (const auto& tiling : tilings) paths_.push_back({tiling.name, {}});
  }

  [[nodiscard]] detail::EngineTraits traits() const override {
    return {.name = "model", .max_input_terms = 1, .paths = paths_, .self_test = self_test_.get()};
  }

  void list_routes(const detail::Queue& /*queue*/, const detail::Product<T>& product,
                   const detail::Offer& offer) const override {
    for (int path = 0; path < static_cast<int>(tilings.size()); ++path) offer({.path = path});
    const auto [m, n, k] = product.shape;
    if (k > tilings[0].depth) offer({.splits = 2, .scratch_bytes = 2 * m * n * sizeof(T)});
  }

  [[nodiscard]] detail::Route route_of(const detail::Queue& /*queue*/,
                                       const detail::Update<T>& /*update*/) const override {
    return {};
  }

  void multiply(const detail::Queue& queue, const detail::Product<T>& product,
                const detail::Route& route, std::byte* scratch) const override {
    auto args = Arguments::of(product);
    if (route.splits == 1) return run_row(route.path, args);
    const auto [m, n, k] = product.shape;
    T* const parts = reinterpret_cast<T*>(scratch);
    args.c = detail::Targets<T>::of(parts, {1, m});
    args.part_depth = detail::round_up(detail::ceil_div(k, 2), tilings[0].depth);
    args.part_stride = m * n;
    run_row(route.path, args);
    update(queue, {m, n, product.c, {{{parts}, {parts + m * n}}, 2, {1, m}}});
  }

  void update(const detail::Queue& /*queue*/, const detail::Update<T>& update) const override {
    for (Index j = 0; j < update.cols; ++j) {
      for (Index i = 0; i < update.rows; ++i) update(i, j);
    }
  }

 private:
  template <int Row = 0>
  void run_row(int row, const Arguments& args) const {
    if constexpr (Row + 1 < tilings.size()) {
      if (row > Row) return run_row<Row + 1>(row, args);
    }
    using enum detail::gpu::Major;
    if (args.a.major == x) return args.b.major == x ? run<Row, x, x>(args) : run<Row, x, k>(args);
    return args.b.major == x ? run<Row, k, x>(args) : run<Row, k, k>(args);
  }

  template <int Row, Major OrderA, Major OrderB>
  void run(const Arguments& args) const {
    using Tile = detail::gpu::hip::MfmaTile<T, Row, OrderA, OrderB>;
    const Index tiles = detail::tile_count(Tile::tiling.rows, Tile::tiling.cols, args.a.extent,
                                           args.b.extent, args.c.diagonals);
    const auto slabs = std::make_unique<typename Tile::Slabs>();
    for (Index block = 0; block < tiles * detail::ceil_div(args.k, args.part_depth); ++block) {
      std::memset(slabs.get(), 0xFF, sizeof *slabs);  // NaN
      BlockModel<Tile> model(layout_);
      detail::gpu::hip::multiply_tile<Tile>(model, *slabs, args, block % tiles, block / tiles);
    }
  }

  ResultLayout layout_;
  std::vector<detail::Path> paths_;
  std::unique_ptr<detail::SelfTest> self_test_ = std::make_unique<detail::SelfTest>();
};

}  // namespace lockstep::test
