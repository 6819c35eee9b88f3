#pragma once

// The methods that may take a product in place of a back end's engine. Their extents are positive,
// and they apply no Epilogue. Each returns nothing if it has left the product alone.

#include <optional>

#include <lockstep/dense/detail/contract/context.hpp>

namespace lockstep::detail {

/// From src/dense/offload.
template <class T>
std::optional<GemmInfo> try_offload(const Context<T>& host, const Product<T>& product);

/// From src/dense/residues.
template <class T>
std::optional<GemmInfo> try_residues(const Context<T>& context, const Product<T>& product,
                                     double seconds_to_beat);

}  // namespace lockstep::detail
