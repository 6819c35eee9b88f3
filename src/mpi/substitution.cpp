// Solving with distributed factors, which stay where they are. Each rank keeps a running sum for
// its rows. Block by block, a row of the grid adds these up at the diagonal, which solves, and its
// column of the grid subtracts the result's multiples from theirs.

#include <map>
#include <numeric>

#include "mpi/algorithms.hpp"
#include "mpi/message_batch.hpp"

namespace lockstep::detail::mpi {
namespace {

constexpr Index most_sides = 256;  // at a time, which bounds the memory

/// Row i of P B is row result[i] of B.
std::vector<Index> permutation_of(std::span<const int> pivots) {
  std::vector<Index> rows(pivots.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t i = 0; i < pivots.size(); ++i) std::swap(rows[i], rows[pivots[i] - 1]);
  return rows;
}

template <class T>
class Substitution {
 public:
  Substitution(Node<T>& node, Op op, const DistributedMatrix<const T>& factors,
               const DistributedMatrix<T>& b)
      : node_(node),
        op_(op),
        a_(transposes(op) ? factors.transposed() : factors),
        b_(b),
        block_(lesser(a_.rows.block, a_.rows.extent)),
        sides_(lesser(b.cols.extent, most_sides)),
        for_sums_(node.ask_for(a_.local.rows * sides_)),
        for_blocks_(node.ask_for(a_.cols.parts * block_ * sides_)),
        batch_(node, sides_ * std::max(a_.local.rows + b.local.rows, a_.cols.parts * block_)) {}

  struct Sweep {
    bool is_lower;
    bool has_unit_diagonal;
  };

  void run(std::span<const int> pivots, std::initializer_list<Sweep> sweeps) && {
    const std::vector<Index> permuted = permutation_of(pivots);
    const std::vector<Index> in_order;
    for (Index first = 0; first < b_.cols.extent; first += sides_) {
      sums_ = packed_at(node_.at(for_sums_), a_.local.rows, lesser(sides_, b_.cols.extent - first));
      node_.scale(sums_, T(0));
      move_sides(first, transposes(op_) ? in_order : permuted, true);
      for (const Sweep& sweep : sweeps) {
        const Index last = (a_.rows.extent - 1) / block_ * block_;
        for (Index row = 0; row <= last; row += block_) {
          solve_block(sweep.is_lower ? row : last - row, sweep);
        }
      }
      move_sides(first, transposes(op_) ? permuted : in_order, false);
    }
  }

 private:
  /// Between some columns of B and the sums on the diagonal's ranks, whose row i is row rows[i] of
  /// B.
  void move_sides(Index first, const std::vector<Index>& rows, bool to_sums) {
    std::map<int, IndexList> of_b;                  // by the rank that holds the sums
    std::vector<IndexList> of_sums(b_.rows.parts);  // by part of B's rows
    for (Index i = 0; i < a_.rows.extent; ++i) {
      const Index row = rows.empty() ? i : rows[i];
      const int holder = a_.holder(i, i);
      if (b_.rows.owner(row) == b_.rows.own) of_b[holder].add(b_.rows.count_below(row));
      if (holder == a_.own_rank()) of_sums[b_.rows.owner(row)].add(a_.rows.count_below(i));
    }
    std::vector<IndexList> places(b_.cols.parts);
    for (Index j = 0; j < sums_.cols; ++j) places[b_.cols.owner(first + j)].add(j);
    const IndexList own_cols(b_.cols.count_below(first), places[b_.cols.own].count());

    const auto ship = [&](const Part<T>& part, int rank, bool is_sent) {
      if (rank == a_.own_rank()) return;
      is_sent ? batch_.send(part.read_only(), {rank}) : batch_.receive(part, rank);
    };
    for (const auto& [rank, indices] : of_b) ship({b_.local, indices, own_cols}, rank, to_sums);
    for (int row_part = 0; row_part < b_.rows.parts; ++row_part) {
      for (int col_part = 0; col_part < b_.cols.parts; ++col_part) {
        ship({sums_, of_sums[row_part], places[col_part]}, b_.rank_at(row_part, col_part),
             !to_sums);
      }
    }
    const Part<T> in_b{b_.local, of_b[a_.own_rank()], own_cols};
    const Part<T> in_sums{sums_, of_sums[b_.rows.own], places[b_.cols.own]};
    batch_.copy(to_sums ? in_sums : in_b, (to_sums ? in_b : in_sums).read_only());
    batch_.deliver();
  }

  void solve_block(Index first, Sweep sweep) {
    const bool is_lower = sweep.is_lower;
    const Index order = lesser(block_, a_.rows.extent - first);
    const Index row = a_.rows.count_below(first);
    const Index col = a_.cols.count_below(first);
    if (a_.rows.owner(first) == a_.rows.own) add_up(first, sums_.block(row, 0, order, sums_.cols));
    if (a_.cols.owner(first) != a_.cols.own) return;

    const bool conjugates = op_ == Op::conjugate_transpose;
    const BroadcastTree tree(a_.rows, a_.rows.owner(first), a_.own_rank());
    Matrix<T> x = spare_block(0, order);
    if (tree.parent < 0) {
      x = sums_.block(row, 0, order, sums_.cols);
      const lu::Triangle<T> triangle{a_.local.block(row, col, order, order), is_lower,
                                     sweep.has_unit_diagonal, conjugates};
      trsm(node_.solver(), triangle, x);
      batch_.send({x.read_only()}, tree.children);
    } else {
      batch_.receive({x}, tree.parent, tree.children);
    }
    batch_.deliver();

    const Index begin = is_lower ? a_.rows.count_below(first + order) : 0;
    const Index count = is_lower ? sums_.rows - begin : row;
    node_.subtract(block_of(sums_, begin, 0, count, sums_.cols),
                   block_of(a_.local, begin, col, count, order), x.read_only(), conjugates);
  }

  /// Leaves the sum of a row of the grid on the diagonal's rank, and zeros on the others.
  void add_up(Index first, const Matrix<T>& own) {
    if (const int holder = a_.holder(first, first); holder != a_.own_rank()) {
      batch_.send({own.read_only()}, {holder});
      batch_.deliver();
      return node_.scale(own, T(0));
    }
    for (int part = 0; part < a_.cols.parts; ++part) {
      if (part == a_.cols.own) continue;
      batch_.receive({spare_block(part, own.rows)}, a_.rank_at(a_.rows.own, part));
    }
    batch_.deliver();
    for (int part = 0; part < a_.cols.parts; ++part) {
      if (part != a_.cols.own) node_.add(own, spare_block(part, own.rows).read_only());
    }
  }

  [[nodiscard]] Matrix<T> spare_block(int number, Index rows) const {
    return packed_at(node_.at(for_blocks_) + number * block_ * sides_, rows, sums_.cols);
  }

  Node<T>& node_;
  Op op_;
  DistributedMatrix<const T> a_;  ///< transposed if op says so
  DistributedMatrix<T> b_;
  Index block_;
  Index sides_;
  typename Node<T>::Room for_sums_;
  typename Node<T>::Room for_blocks_;
  MessageBatch<T> batch_;
  Matrix<T> sums_{};
};

}  // namespace

template <class T>
void solve_factored(Node<T>& node, Op op, const DistributedMatrix<const T>& factors,
                    std::span<const int> pivots, const DistributedMatrix<T>& b) {
  if (b.rows.extent == 0 || b.cols.extent == 0) return;
  Substitution<T>(node, op, factors, b)
      .run(pivots, {{true, !transposes(op)}, {false, transposes(op)}});
}

template <class T>
void solve_triangle(Node<T>& node, Op op, bool is_lower, const DistributedMatrix<const T>& factors,
                    const DistributedMatrix<T>& b) {
  if (b.rows.extent > 0 && b.cols.extent > 0) {
    Substitution<T>(node, op, factors, b).run({}, {{is_lower, false}});
  }
}

#define LOCKSTEP_INSTANTIATE(T)                                                       \
  template void solve_triangle(Node<T>&, Op, bool, const DistributedMatrix<const T>&, \
                               const DistributedMatrix<T>&);                          \
  template void solve_factored(Node<T>&, Op, const DistributedMatrix<const T>&,       \
                               std::span<const int>, const DistributedMatrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
