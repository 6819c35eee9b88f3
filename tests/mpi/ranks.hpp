#pragma once

// Every rank runs the same tests with the same seeds, and so has each whole problem. Checks must
// not end a test early, or the other ranks would wait.

#include <doctest/doctest.h>

#include <array>
#include <vector>

#include <lockstep/mpi/detail/routines.hpp>

#include "support/links.hpp"
#include "support/problems.hpp"

namespace lockstep::test {

namespace distributed = detail::mpi;

/// The first call of these starts MPI.
MPI_Comm world();
int own_rank();
int rank_count();

/// Of every shape that the ranks can have, in alternating orders.
const std::vector<mpi::Grid>& all_grids();

/// With blocks of up to `most`, which may be larger than the matrix, and any sources.
mpi::Layout random_layout(Random& random, const mpi::Grid& grid, const Placement& matrix,
                          Index most);

/// By dealing, with none of the library's arithmetic.
std::vector<Index> dealt_to(int part, int parts, Index extent, Index block, int source);

/// Without a GPU, one that `stages` sends its messages through a HostLink.
template <class Scalar>
distributed::GridContext<Scalar> context_on(const mpi::Grid& grid, const GemmOptions& options = {},
                                            bool stages = false) {
  static const HostLink link;
  return {grid, [options] { return context_with<Scalar>(nullptr, options); },
          stages && !on_gpu() ? &link : nullptr};
}

/// This rank's entries of some matrices that lie in a whole problem's buffer.
template <class T>
class Holdings {
 public:
  using Scalar = detail::EngineScalarOf<T>;

  Holdings(const mpi::Grid& grid, std::vector<T>& whole) : grid_(grid), whole_(whole) {}

  /// Each rank lays its entries out in its own way, with NaN in the gaps.
  void add(const Placement& matrix, const mpi::Layout& layout) {
    Held held{
        matrix, layout,
        dealt_to(grid_.row(), grid_.rows(), layout.rows, layout.row_block, layout.row_source),
        dealt_to(grid_.col(), grid_.cols(), layout.cols, layout.col_block, layout.col_source)};
    Index size = std::ssize(own_);
    Random random(own_rank() + size + std::ssize(whole_));
    held.local = place(random, between(random, 0, 1) == 0 ? Layouts::dense : Layouts::any,
                       std::ssize(held.rows), std::ssize(held.cols), size);
    own_.resize(size, not_a_number<T>());
    held.for_each([&](Index in_whole, Index in_own) { own_[in_own] = whole_[in_whole]; });
    held_.push_back(held);
  }

  /// Calls work(matrices) in the device's memory, and then collects all ranks' entries, even if
  /// that throws.
  template <class Work>
  void run(const Work& work) {
    std::vector<T> own = own_;
    std::exception_ptr failure;
    in_device_memory(own, [&](void* base) {
      std::vector<distributed::Spread<Scalar>> matrices;
      for (const auto& [matrix, layout, rows, cols, local] : held_) {
        Scalar* const data =
            rows.empty() || cols.empty() ? nullptr : static_cast<Scalar*>(base) + local.offset;
        matrices.push_back({layout, {data, local.rows, local.cols, local.strides}});
      }
      try {
        work(matrices);
      } catch (...) {
        failure = std::current_exception();
      }
    });
    collect(own);
    if (failure) std::rethrow_exception(failure);
  }

 private:
  struct Held {
    Placement matrix;
    mpi::Layout layout;
    std::vector<Index> rows;
    std::vector<Index> cols;
    Placement local = {};

    template <class Visit>
    void for_each(const Visit& visit) const {
      for (Index j = 0; j < local.cols; ++j) {
        for (Index i = 0; i < local.rows; ++i) visit(matrix.at(rows[i], cols[j]), local.at(i, j));
      }
    }
  };

  void collect(const std::vector<T>& own) {
    std::vector<T> all(whole_.size());
    for (const Held& held : held_) {
      held.for_each(
          [&](Index in_whole, Index in_own) { all[in_whole] = own_[in_own] = own[in_own]; });
    }
    CHECK_MESSAGE(same_bits(own, own_), "a gap has been written");
    MPI_Allreduce(MPI_IN_PLACE, all.data(), static_cast<int>(all.size() * sizeof(T)), MPI_BYTE,
                  MPI_BOR, MPI_COMM_WORLD);
    for (const Held& held : held_) {
      const Placement& matrix = held.matrix;
      for (Index j = 0; j < matrix.cols; ++j) {
        for (Index i = 0; i < matrix.rows; ++i) whole_[matrix.at(i, j)] = all[matrix.at(i, j)];
      }
    }
  }

  const mpi::Grid& grid_;
  std::vector<T>& whole_;
  std::vector<T> own_;
  std::vector<Held> held_;
};

template <class Scalar>
distributed::Spread<const Scalar> read_only(const distributed::Spread<Scalar>& matrix) {
  return {matrix.layout, matrix.local.read_only()};
}

/// The problem's buffer after the call. `layouts` are those of A, B and C.
template <class T>
std::vector<T> multiply_on(const distributed::GridContext<detail::EngineScalarOf<T>>& context,
                           const Problem<T>& problem, const std::array<mpi::Layout, 3>& layouts,
                           GemmInfo* info = nullptr) {
  std::vector<T> buffer = problem.buffer;
  Holdings<T> holdings(context.grid, buffer);
  holdings.add(problem.a, layouts[0]);
  holdings.add(problem.b, layouts[1]);
  holdings.add(problem.c, layouts[2]);
  holdings.run([&](const auto& own) {
    const auto call = problem.call_at(buffer.data());
    const GemmInfo result =
        distributed::gemm(context, call.trans_a, call.trans_b, call.alpha, read_only(own[0]),
                          read_only(own[1]), call.beta, own[2]);
    if (info != nullptr) *info = result;
  });
  return buffer;
}

template <class T>
std::array<mpi::Layout, 3> square_blocks(const Problem<T>& problem, Index block) {
  const auto of = [&](const Placement& each) {
    return mpi::Layout{each.rows, each.cols, block, block};
  };
  return {of(problem.a), of(problem.b), of(problem.c)};
}

}  // namespace lockstep::test
