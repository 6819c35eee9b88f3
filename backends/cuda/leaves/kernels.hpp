#pragma once

// The tuned kernels of the solvers. None has a way to give up, so each says what it takes.

#include <cstddef>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/cholesky.hpp>
#include <lockstep/dense/detail/contract/qr.hpp>

namespace lockstep::detail::gpu::cuda {

/// A thread keeps one row of a leaf in its registers, and a multiprocessor holds one block.
inline constexpr int leaf_row_bytes = 256;
inline constexpr int leaf_threads = 512;
inline constexpr int most_leaf_blocks = 160;
inline constexpr std::size_t mailbox_bytes =
    std::size_t{2} * most_leaf_blocks * (16 + 2 * leaf_row_bytes);

/// Swaps rows within the leaf only. `mailboxes` start as zeros, and serve one factorisation.
template <class T>
void factor_leaf(const Queue& queue, const lu::Leaf<T>& leaf, std::byte* mailboxes);

/// As many as a block's registers hold.
template <class T>
inline constexpr int swaps_at_once = sizeof(T) == 4 ? 8192 : 4096;
inline constexpr std::size_t move_bytes = 2 * sizeof(int) * 2 * swaps_at_once<float>;

template <class T>
void swap_rows(const Queue& queue, const lu::Swaps<T>& swaps, int multiprocessors,
               std::byte* moves);

/// The triangle that fits a block's shared memory.
template <class T>
inline constexpr int tile_order = sizeof(T) == 16 ? 32 : 64;

template <class T>
void solve_tile(const Queue& queue, const lu::Substitution<T>& substitution);

/// The same, for many right-hand sides that are adjacent in memory.
template <class T>
void solve_adjacent(const Queue& queue, const lu::Substitution<T>& substitution,
                    int multiprocessors);

/// Of at most tile_order columns. `counter` starts as zero, and is left so.
template <class T>
void factor_leaf(const Queue& queue, const cholesky::Leaf<T>& leaf, std::byte* counter);

/// A multiprocessor holds one block of a leaf of QR.
template <class T>
inline constexpr int qr_width = sizeof(T) == 16 ? 16 : 32;
inline constexpr int qr_block_rows = 512;
inline constexpr int qr_warps = 8;
inline constexpr int qr_letters = 4;  ///< for a warp's sums
inline constexpr std::size_t qr_letter_bytes =
    std::size_t{2} * qr_warps * qr_letters * most_leaf_blocks * 16;

/// `letters` start as zeros, and serve one factorisation.
template <class T>
void factor_leaf(const Queue& queue, const qr::Leaf<T>& leaf, std::byte* letters);

inline constexpr int most_vectors_solved = 4;
inline constexpr int longest_vector = 1 << 15;
inline constexpr std::size_t counter_bytes = most_vectors_solved * sizeof(int);
template <class T>
constexpr std::size_t vector_bytes(Index order) {
  return counter_bytes + 2 * sizeof(T) * most_vectors_solved * order;
}

/// Reads the triangle once for each right-hand side.
template <class T>
void solve_vectors(const Queue& queue, const lu::Substitution<T>& substitution, std::byte* scratch);

}  // namespace lockstep::detail::gpu::cuda
