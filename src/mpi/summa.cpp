// SUMMA: C stays where it is, and each rank adds the products of panels of A and B to its part. The
// next panels travel while it does so.

#include <array>

#include <lockstep/dense/detail/level3/gemm_call.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/distribution/panels.hpp"
#include "mpi/algorithms.hpp"
#include "mpi/message_batch.hpp"

namespace lockstep::detail::mpi {
namespace {

/// Brings a rank the entries of op(A) in its rows of C. For op(B), all is transposed. Any entry
/// goes straight from its holder to those who need it, so the layouts need not agree.
template <class T>
class PanelExchange {
 public:
  /// `is_turned` if `operand` is the transpose of what is stored. Panels lie as the stored one
  /// does.
  PanelExchange(Node<T>& node, const DistributedMatrix<const T>& operand, bool is_turned,
                const DistributedMatrix<T>& c, Index width)
      : node_(node),
        operand_(operand),
        is_turned_(is_turned),
        c_(c),
        needed_rows_(is_empty(c.local) ? 0 : c.local.rows),
        width_(width),
        rooms_{node.ask_for(needed_rows_ * width), node.ask_for(needed_rows_ * width)},
        held_for_(sorted_by_owner(operand.rows, c.rows)),
        needed_from_(sorted_by_owner(c.rows, operand.rows)) {}

  [[nodiscard]] Index most_entries() const {
    return needed_rows_ * width_ + operand_.local.rows * lesser(width_, operand_.local.cols);
  }

  /// As it is stored.
  [[nodiscard]] Matrix<T> panel(Index step, Index width) const {
    T* const data = node_.at(rooms_[step % 2]);
    return is_turned_ ? packed_at(data, width, needed_rows_) : packed_at(data, needed_rows_, width);
  }

  void order(MessageBatch<T>& batch, Index step, const std::vector<Index>& columns) const {
    IndexList own_columns;
    std::vector<IndexList> places(operand_.cols.parts);
    for (Index place = 0; place < std::ssize(columns); ++place) {
      const int part = operand_.cols.owner(columns[place]);
      places[part].add(place);
      if (part == operand_.cols.own) own_columns.add(operand_.cols.count_below(columns[place]));
    }
    const auto held = [&](int c_part) {
      return as_stored<const T>({operand_.local, held_for_[c_part], own_columns});
    };
    for (int part = 0; part < c_.rows.parts; ++part) {
      if (held_for_[part].count() > 0) batch.send(held(part), others_in_row(part));
    }

    if (needed_rows_ == 0) return;
    const Matrix<T> stored = panel(step, std::ssize(columns));
    for (int row_part = 0; row_part < operand_.rows.parts; ++row_part) {
      if (needed_from_[row_part].count() == 0) continue;
      for (int col_part = 0; col_part < operand_.cols.parts; ++col_part) {
        const Part<T> part = as_stored<T>(
            {is_turned_ ? stored.transposed() : stored, needed_from_[row_part], places[col_part]});
        const int holder = operand_.rank_at(row_part, col_part);
        holder == c_.own_rank() ? batch.copy(part, held(c_.rows.own)) : batch.receive(part, holder);
      }
    }
  }

 private:
  template <class U>
  [[nodiscard]] Part<U> as_stored(const Part<U>& part) const {
    return is_turned_ ? part.transposed() : part;
  }

  /// Those that hold some of C. Each rank begins with another, so that they do not queue up.
  [[nodiscard]] std::vector<int> others_in_row(int row_part) const {
    std::vector<int> ranks;
    for (int turn = 0; turn < c_.cols.parts; ++turn) {
      const int col_part = (c_.cols.own + turn) % c_.cols.parts;
      const int rank = c_.rank_at(row_part, col_part);
      if (rank != c_.own_rank() && c_.cols.count(col_part) > 0) ranks.push_back(rank);
    }
    return ranks;
  }

  Node<T>& node_;
  DistributedMatrix<const T> operand_;
  bool is_turned_;
  DistributedMatrix<T> c_;
  Index needed_rows_;
  Index width_;
  std::array<typename Node<T>::Room, 2> rooms_;
  std::vector<IndexList> held_for_;     ///< by part of C's rows
  std::vector<IndexList> needed_from_;  ///< by part of the operand's rows
};

std::vector<Index> columns_of(const Panels& panels, Index step) {
  std::vector<Index> columns;
  for (int part = 0; part < panels.inner().parts; ++part) {
    for (Index i = 0; i < panels.count(step, part); ++i) {
      columns.push_back(panels.inner().global(panels.first(step) + i, part));
    }
  }
  return columns;
}

template <class T>
class Summa {
 public:
  Summa(Node<T>& node, const Multiplication<T>& product)
      : node_(node),
        product_(product),
        a_(transposes(product.op_a) ? product.a.transposed() : product.a),
        b_(transposes(product.op_b) ? product.b : product.b.transposed()) {}

  GemmInfo run() && {
    const DistributedMatrix<T>& c = product_.c;
    if (c.rows.extent == 0 || c.cols.extent == 0 || a_.cols.extent == 0 || product_.alpha == T(0)) {
      node_.scale(c.local, product_.beta);
    } else if (c.is_alone()) {
      add_product(product_.a.local, product_.b.local, product_.beta, 0, c.local.cols);
    } else {
      run_steps();
    }
    const Backend<T>& backend = *node_.context().backend;
    return info_.value_or(GemmInfo{backend.traits.name, 0, backend.why_portable});
  }

 private:
  void run_steps() {
    const DistributedMatrix<T>& c = product_.c;
    const Index wanted =
        panel_width(a_.cols.extent, std::max(c.rows.largest_count(), c.cols.largest_count()),
                    std::max(c.rows.parts, c.cols.parts), node_.is_fast(),
                    allows_strassen(node_.context().options));
    const Panels panels(a_.cols.parts >= b_.cols.parts ? a_.cols : b_.cols,
                        node_.agreement().least_of_all(wanted));
    const PanelExchange<T> of_a(node_, a_, transposes(product_.op_a), c, panels.width(0));
    const PanelExchange<T> of_b(node_, b_, !transposes(product_.op_b), c.transposed(),
                                panels.width(0));
    MessageBatch<T> batch(node_, of_a.most_entries() + of_b.most_entries());
    const auto dispatch = [&](Index step) {
      const std::vector<Index> columns = columns_of(panels, step);
      of_a.order(batch, step, columns);
      of_b.order(batch, step, columns);
      batch.dispatch();
    };

    dispatch(0);
    for (Index step = 0; step < panels.steps(); ++step) {
      batch.finish();
      if (step + 1 < panels.steps()) dispatch(step + 1);
      if (is_empty(c.local)) continue;
      const Index width = panels.width(step);
      batch.in_slices(c.local.cols, [&](Index first, Index cols) {
        add_product(of_a.panel(step, width).read_only(), of_b.panel(step, width).read_only(),
                    step == 0 ? product_.beta : T(1), first, cols);
      });
    }
  }

  /// To some columns of this rank's C.
  void add_product(const Matrix<const T>& a, const Matrix<const T>& b, T beta, Index first,
                   Index cols) {
    const Matrix<T>& c = product_.c.local;
    if (is_empty(c)) return;
    const Index k = transposes(product_.op_a) ? a.rows : a.cols;
    const Matrix<const T> slice =
        transposes(product_.op_b) ? b.block(first, 0, cols, k) : b.columns(first, cols);
    const GemmCall<T> call{"", "", product_.alpha, a, slice, beta, c.columns(first, cols)};
    const CheckedGemm checked{product_.op_a, product_.op_b, {c.rows, cols, k}};
    keep_deepest(info_, run_product(node_.context(), oriented_product(call, checked)).info);
  }

  Node<T>& node_;
  const Multiplication<T>& product_;
  DistributedMatrix<const T> a_;  ///< op(A)
  DistributedMatrix<const T> b_;  ///< the transpose of op(B)
  std::optional<GemmInfo> info_;
};

}  // namespace

template <class T>
GemmInfo multiply(Node<T>& node, const Multiplication<T>& product) {
  return Summa<T>(node, product).run();
}

#define LOCKSTEP_INSTANTIATE(T) template GemmInfo multiply(Node<T>&, const Multiplication<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
