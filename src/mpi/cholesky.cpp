// Right-looking Cholesky, a block of columns at a time. Each rank needs the rows of a panel that
// match its own rows, and those that match its own columns. They travel while the ranks still apply
// the panel before.

#include "dense/factor/cholesky.hpp"

#include <array>

#include "dense/factor/columns.hpp"
#include "mpi/algorithms.hpp"
#include "mpi/message_batch.hpp"

namespace lockstep::detail::mpi {
namespace {

template <class T>
class Cholesky {
 public:
  Cholesky(Node<T>& node, const DistributedMatrix<T>& a)
      : node_(node),
        a_(a),
        block_(lesser(a.cols.block, a.cols.extent)),
        for_square_(node.ask_for(block_ * block_)),
        for_rows_{node.ask_for(a.local.rows * block_), node.ask_for(a.local.rows * block_)},
        for_cols_{node.ask_for(a.local.cols * block_), node.ask_for(a.local.cols * block_)},
        batch_(node, block_ * std::max(2 * a.local.rows + a.local.cols, block_)) {}

  Faults run() && {
    const Columns all{0, a_.cols.extent};
    factor_and_dispatch(all.first(block_));
    for (Columns done = all.first(block_), next{}; done.count() > 0; done = next) {
      batch_.finish();
      next = all.after(done).first(block_);
      const Index rest = a_.cols.count_below(next.end);
      update(done, {a_.cols.count_below(next.begin), rest}, a_.local.rows);
      if (next.count() > 0) factor_and_dispatch(next);
      batch_.in_slices(a_.local.cols - rest, [&](Index first, Index cols) {
        update(done, {rest + first, rest + first + cols}, a_.local.rows);
      });
    }
    return first_of_all(node_.agreement(), faults_);
  }

 private:
  using Room = typename Node<T>::Room;

  /// The copy of a panel's rows, below its square, that match this rank's on one axis.
  [[nodiscard]] Matrix<T> copy_of(Columns panel, const Axis& axis,
                                  const std::array<Room, 2>& rooms) const {
    return packed_at(node_.at(rooms[panel.begin / block_ % 2]),
                     axis.count() - axis.count_below(panel.end), panel.count());
  }

  void factor_and_dispatch(Columns panel) {
    const int col_part = a_.cols.owner(panel.begin);
    const BroadcastTree tree(a_.cols, col_part, a_.own_rank());
    const Matrix<T> for_rows = copy_of(panel, a_.rows, for_rows_);
    const Matrix<T> for_cols = copy_of(panel, a_.cols, for_cols_);
    const std::vector<IndexList> wanted = sorted_by_owner(a_.cols, a_.rows, panel.end);

    if (col_part == a_.cols.own) {
      const Matrix<const T> own = factor(panel).read_only();
      batch_.copy({for_rows}, {own});
      batch_.send({own}, tree.children);
      const std::vector<IndexList> held = sorted_by_owner(a_.rows, a_.cols, panel.end);
      for (int part = 0; part < a_.cols.parts; ++part) {
        batch_.send({own, held[part]}, others_in_column(part));
      }
      batch_.copy({for_cols, wanted[a_.rows.own]}, {own, held[a_.cols.own]});
    } else {
      batch_.receive({for_rows}, tree.parent, tree.children);
    }
    for (int part = 0; part < a_.rows.parts; ++part) {
      const int holder = a_.rank_at(part, col_part);
      if (holder != a_.own_rank()) batch_.receive({for_cols, wanted[part]}, holder);
    }
    batch_.dispatch();
  }

  /// For the column of the grid that holds the panel. Returns this rank's rows below the square.
  Matrix<T> factor(Columns panel) {
    const Index width = panel.count();
    const Index col = a_.cols.count_below(panel.begin);
    const Matrix<T> square = packed_at(node_.at(for_square_), width, width);
    const BroadcastTree tree(a_.rows, a_.rows.owner(panel.begin), a_.own_rank());
    if (tree.parent < 0) {
      const Matrix<T> own = a_.local.block(a_.rows.count_below(panel.begin), col, width, width);
      faults_.include(cholesky::factor(node_.solver(), own), panel.begin);
      run_pass(node_.solver(), Expansion<T>{square, {own.read_only(), true, false}});
      batch_.send({square.read_only()}, tree.children);
    } else {
      batch_.receive({square}, tree.parent, tree.children);
    }
    batch_.deliver();

    const Index row = a_.rows.count_below(panel.end);
    const Matrix<T> below = block_of(a_.local, row, col, a_.local.rows - row, width);
    trsm(node_.solver(), {square.read_only(), true, false, true}, below.transposed());
    return below;
  }

  [[nodiscard]] std::vector<int> others_in_column(int col_part) const {
    std::vector<int> ranks;
    for (int part = 0; part < a_.rows.parts; ++part) {
      if (a_.rank_at(part, col_part) != a_.own_rank()) ranks.push_back(a_.rank_at(part, col_part));
    }
    return ranks;
  }

  /// Of some local columns, from the diagonal down to a local row. That is a staircase of blocks,
  /// which is halved so that most of it is in large rectangles.
  void update(Columns done, Columns cols, Index end_row) {
    if (cols.count() == 0) return;
    const auto row_at = [&](Index col) {
      return lesser(a_.rows.count_below(a_.cols.global(col)), end_row);
    };
    const Index first_block = cols.begin / block_;
    const Index last_block = (cols.end - 1) / block_;
    if (first_block == last_block) {
      const bool meets_diagonal = a_.rows.owner(a_.cols.global(cols.begin)) == a_.rows.own;
      return subtract(done, cols, row_at(cols.begin), end_row,
                      meets_diagonal ? Diagonals::triangle(true) : Diagonals{});
    }
    const Columns left{cols.begin, (first_block + last_block + 1) / 2 * block_};
    update(done, left, row_at(left.end));
    subtract(done, left, row_at(left.end), end_row, {});
    update(done, cols.after(left), end_row);
  }

  void subtract(Columns done, Columns cols, Index row, Index end_row, const Diagonals& part) {
    if (row == end_row) return;
    const Matrix<T> left =
        copy_of(done, a_.rows, for_rows_)
            .block(row - a_.rows.count_below(done.end), 0, end_row - row, done.count());
    const Matrix<T> right =
        copy_of(done, a_.cols, for_cols_)
            .block(cols.begin - a_.cols.count_below(done.end), 0, cols.count(), done.count());
    subtract_product(node_.solver(), a_.local.block(row, cols.begin, left.rows, right.rows), left,
                     OpMatrix<T>(right).adjoint(), part);
  }

  Node<T>& node_;
  DistributedMatrix<T> a_;
  Index block_;
  Room for_square_;
  std::array<Room, 2> for_rows_;
  std::array<Room, 2> for_cols_;
  MessageBatch<T> batch_;
  Faults faults_;
};

}  // namespace

template <class T>
Faults factor_cholesky(Node<T>& node, const DistributedMatrix<T>& a) {
  if (a.rows.extent == 0) return {};
  if (a.is_alone()) return cholesky::factor(node.solver(), a.local);
  return Cholesky<T>(node, a).run();
}

#define LOCKSTEP_INSTANTIATE(T) \
  template Faults factor_cholesky(Node<T>&, const DistributedMatrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
