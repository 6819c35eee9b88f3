#pragma once

// Places the arrays of a Call at the start of the workspace.

#include <cstddef>

#include <lockstep/core/detail/workspace_lease.hpp>
#include "contract/residue_state.hpp"

namespace lockstep::detail::residues {

/// Its pointers into the workspace are null until it is placed.
template <class T>
Call<T> call_for(const Product<T>& product, int tile_bits, bool is_entrywise) {
  const auto lines_of = [&](const Sum<T>& operand, Index count) {
    return Lines<T>{operand.terms[0].data, operand.strides, count, product.shape.k,
                    operand.conjugated};
  };
  Call<T> call{};
  call.shape = product.shape;
  call.diagonals = product.c.diagonals;
  call.is_entrywise = is_entrywise;
  call.choices = Choices::of<T>();
  call.tiles = {tile_bits, ceil_div(call.shape.m, 1 << tile_bits),
                ceil_div(call.shape.n, 1 << tile_bits)};
  call.a = lines_of(product.a, call.shape.m);
  call.b = lines_of(product.b.transposed(), call.shape.n);
  call.c = product.c.blocks[0];
  call.c_strides = product.c.strides;
  return call;
}

/// Returns the bytes that the arrays take. With no memory, it only counts them.
template <class T>
std::size_t place(Call<T>& call, std::byte* memory) {
  Index bytes = 0;
  const auto take = [&]<class Entry>(Entry*& array, Index count) {
    if (memory != nullptr) array = reinterpret_cast<Entry*>(memory + bytes);
    bytes += round_up(count * Index{sizeof(Entry)}, WorkspaceLease::alignment);
  };
  const auto [m, n, k] = call.shape;
  const TileGrid& tiles = call.tiles;
  take(call.decision, 1);
  take(call.samples, Index{2} * Sample::entries);
  take(call.inverse_norms, m + n);
  take(call.outlines, m + n);
  take(call.has_extreme, tiles.down + tiles.across);
  take(call.reports, tiles.count());
  take(call.singles, tiles.count() * tiles.most_singles());
  take(call.single_values, tiles.count() * tiles.most_singles());
  take(call.is_native, tiles.count());
  take(call.a.weights, k);
  take(call.b.weights, k);
  if (memory != nullptr) {
    call.a.inverse_norms = call.inverse_norms;
    call.a.outlines = call.outlines;
    call.b.inverse_norms = call.inverse_norms + m;
    call.b.outlines = call.outlines + m;
  }
  return bytes;
}

}  // namespace lockstep::detail::residues
