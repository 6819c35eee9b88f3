// Right-looking LU, a block of columns at a time. One rank gathers each panel and factors it, so
// the search for pivots sends no message. That happens, and the panel travels, while the others
// still apply the one before.

#include <array>
#include <limits>
#include <map>

#include "mpi/algorithms.hpp"
#include "mpi/message_batch.hpp"

namespace lockstep::detail::mpi {
namespace {

template <class T>
class Factorisation {
 public:
  Factorisation(Node<T>& node, const DistributedMatrix<T>& a, std::span<int> pivots)
      : node_(node),
        a_(a),
        pivots_(pivots),
        block_(lesser(a.cols.block, std::ssize(pivots))),
        for_panel_(node.ask_for(is_one_row() ? 0 : a.rows.extent * block_)),
        for_l_{node.ask_for(a.local.rows * block_), node.ask_for(a.local.rows * block_)},
        for_u_(node.ask_for(is_one_row() ? 0 : block_ * a.local.cols)),
        for_pivots_(node.ask_for(block_)),
        batch_(node,
               block_ * (is_one_row() ? a.local.rows : std::max(a.rows.extent, 4 * a.local.cols))) {
  }

  Faults run() && {
    factor_and_dispatch(panel_at(0));
    for (Panel done = panel_at(0); done.width > 0; done = panel_at(done.end())) {
      batch_.finish();
      is_one_row() ? swap_within_rank(done) : swap_between_ranks(done);
      if (holds(done)) node_.copy(own_part_of(done), l_of(done).read_only());
      const Matrix<const T> u = solve_and_share(done);

      const Panel next = panel_at(done.end());
      const Index early = holds(next) ? next.width : 0;
      update(done, u, 0, early);
      if (next.width > 0) factor_and_dispatch(next);
      batch_.in_slices(u.cols - early,
                       [&](Index first, Index cols) { update(done, u, early + first, cols); });
    }
    return first_of_all(node_.agreement(), faults_);
  }

 private:
  struct Panel {
    Index first;
    Index width;

    [[nodiscard]] Index end() const { return first + width; }
  };

  [[nodiscard]] bool is_one_row() const { return a_.rows.parts == 1; }
  [[nodiscard]] bool holds(Panel panel) const { return a_.cols.owner(panel.first) == a_.cols.own; }
  [[nodiscard]] Panel panel_at(Index first) const {
    return {first, lesser(block_, std::ssize(pivots_) - first)};
  }
  [[nodiscard]] Index rows_from(Index row) const {
    return a_.local.rows - a_.rows.count_below(row);
  }

  /// From its diagonal down.
  [[nodiscard]] Matrix<T> own_part_of(Panel panel) const {
    return block_of(a_.local, a_.rows.count_below(panel.first), a_.cols.count_below(panel.first),
                    rows_from(panel.first), panel.width);
  }

  /// The copy of this rank's rows of a factored panel.
  [[nodiscard]] Matrix<T> l_of(Panel panel) const {
    return packed_at(node_.at(for_l_[panel.first / block_ % 2]), rows_from(panel.first),
                     panel.width);
  }

  /// Where each row of the grid has its entries in a whole panel.
  [[nodiscard]] std::vector<Part<T>> parts_of(const Matrix<T>& whole, Panel panel) const {
    std::vector<Part<T>> parts(a_.rows.parts, {whole, {}});
    for (Index i = 0; i < whole.rows; ++i) parts[a_.rows.owner(panel.first + i)].rows.add(i);
    return parts;
  }

  void factor_and_dispatch(Panel panel) {
    const int factorer = a_.holder(panel.first, panel.first);
    const int col_part = a_.cols.owner(panel.first);
    const BroadcastTree tree(a_.cols, col_part, a_.own_rank());
    if (factorer == a_.own_rank()) {
      const Matrix<T> whole =
          is_one_row() ? l_of(panel)
                       : packed_at(node_.at(for_panel_), a_.rows.extent - panel.first, panel.width);
      const std::vector<Part<T>> parts = parts_of(whole, panel);
      for (int part = 0; part < a_.rows.parts; ++part) {
        part == a_.rows.own ? batch_.copy(parts[part], {own_part_of(panel).read_only()})
                            : batch_.receive(parts[part], a_.rank_at(part, col_part));
      }
      batch_.deliver();
      factor(whole, panel);

      if (!is_one_row()) batch_.copy({l_of(panel)}, parts[a_.rows.own].read_only());
      for (int part = 0; part < a_.rows.parts; ++part) {
        batch_.send(parts[part].read_only(),
                    part == a_.rows.own ? tree.children : std::vector{a_.rank_at(part, col_part)});
      }
    } else {
      if (holds(panel)) {
        batch_.send({own_part_of(panel).read_only()}, {factorer});
        batch_.deliver();
      }
      batch_.receive({l_of(panel)}, holds(panel) ? factorer : tree.parent, tree.children);
    }
    const int ranks = a_.rows.parts * a_.cols.parts;
    const Axis all_ranks{.extent = ranks, .block = 1, .parts = ranks, .own = a_.own_rank()};
    batch_.broadcast(pivots_.subspan(panel.first, panel.width),
                     BroadcastTree(all_ranks, factorer, a_.own_rank()));
    batch_.dispatch();
  }

  void factor(const Matrix<T>& whole, Panel panel) {
    const std::span<int> pivots = pivots_.subspan(panel.first, panel.width);
    faults_.include(lu::factor(node_.solver(), whole, own_pivots()), panel.first);
    node_.fetch(pivots.data(), own_pivots(), pivots.size_bytes());
    for (int& pivot : pivots) pivot += static_cast<int>(panel.first);
  }

  [[nodiscard]] int* own_pivots() const { return reinterpret_cast<int*>(node_.at(for_pivots_)); }

  void swap_within_rank(Panel panel) {
    std::vector<int> pivots(panel.width);
    for (Index i = 0; i < panel.width; ++i) {
      pivots[i] = pivots_[panel.first + i] - static_cast<int>(panel.first);
    }
    node_.wait();
    node_.upload(own_pivots(), pivots.data(), pivots.size() * sizeof(int));
    const lu::Swaps<T> swaps{
        .a = block_of(a_.local, panel.first, 0, rows_from(panel.first), a_.local.cols),
        .pivots = own_pivots(),
        .begin = 0,
        .end = panel.width,
        .gap_begin = a_.cols.count_below(panel.first),
        .gap_cols = holds(panel) ? panel.width : 0};
    if (swaps.count() > 0) lu::swap_rows(node_.solver(), swaps);
  }

  /// Each row goes straight to where all of the panel's swaps would take it.
  void swap_between_ranks(Panel panel) {
    std::map<Index, Index> origins;
    const auto origin_of = [&](Index row) -> Index& {
      return origins.try_emplace(row, row).first->second;
    };
    for (Index row = panel.first; row < panel.end(); ++row) {
      std::swap(origin_of(row), origin_of(pivots_[row] - 1));
    }
    const Axis& rows = a_.rows;
    std::vector<Part<T>> incoming(rows.parts, {a_.local, {}});
    std::vector<Part<const T>> outgoing(rows.parts, {a_.local.read_only(), {}});
    for (const auto& [row, origin] : origins) {
      if (row == origin) continue;
      if (rows.owner(row) == rows.own) incoming[rows.owner(origin)].rows.add(rows.count_below(row));
      if (rows.owner(origin) == rows.own) {
        outgoing[rows.owner(row)].rows.add(rows.count_below(origin));
      }
    }
    batch_.hold(incoming[rows.own], outgoing[rows.own]);
    for (int part = 0; part < rows.parts; ++part) {
      if (part == rows.own) continue;
      batch_.exchange(incoming[part], outgoing[part], a_.rank_at(part, a_.cols.own));
    }
    batch_.deliver();
  }

  /// The rows of U beside a panel, in this rank's columns.
  Matrix<const T> solve_and_share(Panel panel) {
    const Index right = a_.cols.count_below(panel.end());
    const Index cols = a_.local.cols - right;
    const BroadcastTree tree(a_.rows, a_.rows.owner(panel.first), a_.own_rank());
    Matrix<T> u = packed_at(node_.at(for_u_), panel.width, cols);
    if (tree.parent < 0) {
      u = block_of(a_.local, a_.rows.count_below(panel.first), right, panel.width, cols);
      const lu::Triangle<T> l{l_of(panel).block(0, 0, panel.width, panel.width).read_only(), true,
                              true};
      trsm(node_.solver(), l, u);
      batch_.send({u.read_only()}, tree.children);
    } else {
      batch_.receive({u}, tree.parent, tree.children);
    }
    if (!is_one_row()) batch_.deliver();
    return u.read_only();
  }

  /// Of some of the columns of `u`, below it.
  void update(Panel done, const Matrix<const T>& u, Index first, Index cols) {
    const Index rows = rows_from(done.end());
    if (rows == 0 || cols == 0) return;
    const Matrix<const T> l = l_of(done).read_only();
    node_.subtract(a_.local.block(a_.local.rows - rows, a_.local.cols - u.cols + first, rows, cols),
                   l.block(l.rows - rows, 0, rows, done.width), u.columns(first, cols));
  }

  using Room = typename Node<T>::Room;

  Node<T>& node_;
  DistributedMatrix<T> a_;
  std::span<int> pivots_;
  Index block_;
  Room for_panel_;
  std::array<Room, 2> for_l_;
  Room for_u_;
  Room for_pivots_;
  MessageBatch<T> batch_;
  Faults faults_;
};

template <class T>
Faults factor_alone(Node<T>& node, const Matrix<T>& a, std::span<int> pivots) {
  const auto room = node.ask_for(std::ssize(pivots));
  node.allocate(0);
  int* const own = reinterpret_cast<int*>(node.at(room));
  const Faults faults = lu::factor(node.solver(), a, own);
  node.fetch(pivots.data(), own, pivots.size_bytes());
  return first_of_all(node.agreement(), faults);
}

}  // namespace

Faults first_of_all(Agreement& agreement, const Faults& own) {
  constexpr Index none = std::numeric_limits<Index>::max();
  const auto first = [&](Index column) {
    return agreement.least_of_all(column == 0 ? none : column) % none;
  };
  return {first(own.zero), first(own.not_finite)};
}

template <class T>
Faults factor(Node<T>& node, const DistributedMatrix<T>& a, std::span<int> pivots) {
  if (pivots.empty()) return {};
  if (a.is_alone()) return factor_alone(node, a.local, pivots);
  return Factorisation<T>(node, a, pivots).run();
}

template <class T>
Faults find_faults(Node<T>& node, const DistributedMatrix<const T>& factors) {
  const Axis& rows = factors.rows;
  Faults faults;
  for (Index first = 0; first < rows.extent; first += rows.block) {
    if (factors.holder(first, first) != factors.own_rank()) continue;
    const Index order = lesser(rows.block, rows.extent - first);
    const Matrix<const T> block =
        factors.local.block(rows.count_below(first), factors.cols.count_below(first), order, order);
    faults.include(lu::find_faults(node.solver(), block), first);
  }
  return first_of_all(node.agreement(), faults);
}

#define LOCKSTEP_INSTANTIATE(T)                                                  \
  template Faults factor(Node<T>&, const DistributedMatrix<T>&, std::span<int>); \
  template Faults find_faults(Node<T>&, const DistributedMatrix<const T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::mpi
