#include "cpu/leaves/engine.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>

#include "cpu/leaves/kernels.hpp"
#include "cpu/team.hpp"

namespace lockstep::cpu::leaves {
namespace {

using detail::Context;
using detail::Queue;
using detail::Widths;

/// Gives each thread a range of the tasks, if there is enough work in all of them.
template <class Work>
void share_out(const Queue& queue, Index tasks, Index entries, const Work& work) {
  constexpr Index least_entries = 1 << 14;
  run_team(entries < least_entries ? 1 : queue.threads,
           [&](const Team& team) { work(team.share(tasks)); });
}

template <class Pass>
void run_pass(const Queue& queue, const Pass& pass) {
  share_out(queue, pass.count(), pass.count(), [pass](Range tasks) {
    for (Index task = tasks.begin; task < tasks.end; ++task) pass(task);
  });
}

/// By columns, which saves a division for each entry.
template <class T>
void run_pass(const Queue& queue, const detail::lu::IndexedCopy<T>& pass) {
  share_out(queue, pass.cols, pass.count(), [pass](Range cols) {
    for (Index j = cols.begin; j < cols.end; ++j) {
      for (Index i = 0; i < pass.rows; ++i) pass.copy(i, j);
    }
  });
}

/// By columns too, and mostly as plain copies.
template <class T>
void run_pass(const Queue& queue, const detail::Expansion<T>& pass) {
  const bool copies = pass.to.strides.row == 1 && pass.from.a.strides.row == 1 &&
                      !(detail::is_complex<T> && pass.from.conjugated);
  share_out(queue, pass.to.cols, pass.count() / 4, [pass, copies](Range cols) {
    for (Index j = cols.begin; j < cols.end; ++j) {
      const Index rows = pass.to.rows;
      const Range stored = !copies              ? Range{0, 0}
                           : pass.from.is_lower ? Range{j + 1, rows}
                                                : Range{0, j};
      for (Index i = 0; i < stored.begin; ++i) pass.to(i, j) = pass.entry(i, j);
      std::copy_n(&pass.from.a(0, j) + stored.begin, stored.size(), &pass.to(0, j) + stored.begin);
      for (Index i = stored.end; i < rows; ++i) pass.to(i, j) = pass.entry(i, j);
    }
  });
}

template <class T>
class CpuLeafEngine final : public detail::LeafEngine<T> {
 public:
  explicit CpuLeafEngine(const Kernels<T>& kernels) : kernels_(kernels) {}

  void run(const Queue& queue, const detail::Pass<T>& any) const override {
    std::visit([&](const auto& pass) { run_pass(queue, pass); }, any);
  }

  void fetch(const Queue& /*queue*/, void* to, const void* from, std::size_t bytes) const override {
    std::memcpy(to, from, bytes);
  }

  [[nodiscard]] Widths lu_widths(const Queue& queue, Index cols) const override {
    constexpr Index alone = 96;  // with nothing to look ahead for
    if (queue.threads == 1) return {lu_width, alone, alone};
    return {lu_width, panel_for(queue, cols), Index{256} * std::max(queue.threads, 4)};
  }

  /// Its panels are columns of square tiles. Few threads lose little to a leaf, and need none.
  [[nodiscard]] Widths cholesky_widths(const Queue& queue, Index cols) const override {
    return {leaves::most_order<T>, cols < 700 ? 32 : 48,
            queue.threads < 4 ? 0 : Index{80} * queue.threads};
  }

  [[nodiscard]] Widths qr_widths(const Queue& queue, Index /*rows*/, Index cols) const override {
    return {detail::qr::plain_width, panel_for(queue, cols), 0};
  }

  [[nodiscard]] Index most_order(Index cols) const override {
    if (cols == 1 && !detail::is_complex<T>) return most_order_for_vector;
    return cols < 16 ? 16 : leaves::most_order<T>;  // few sides do not repay its copy
  }

  [[nodiscard]] std::size_t scratch_bytes(const detail::Footprint& a) const override {
    return std::max(a.row_stride == 1 ? 0 : a.rows * lesser(a.cols, lu_width) * sizeof(T),
                    ceil_div(a.rows, rows_per_sum) * sizeof(Dots));
  }

  void factor(const Queue& queue, const detail::lu::Leaf<T>& leaf,
              std::byte* scratch) const override {
    const Matrix<T> own = leaf.own();
    if (own.strides.row == 1) {
      kernels_.factor(own, leaf.pivots + leaf.row, leaf.row);
    } else {
      const Matrix<T> packed{reinterpret_cast<T*>(scratch), own.rows, own.cols, {1, own.rows}};
      copy(packed, own);
      kernels_.factor(packed, leaf.pivots + leaf.row, leaf.row);
      copy(own, packed);
    }
    swap(queue, leaf.swaps_beside(), scratch);
  }

  bool factor_cholesky(const Queue& queue, const detail::cholesky::Leaf<T>& leaf,
                       std::byte* /*scratch*/) const override {
    if (!kernels_.factor_square(leaf.top())) return false;
    if (leaf.a.rows > leaf.a.cols) solve_in_shares(queue, leaf.below(), kernels_.solve_below);
    return true;
  }

  void factor_qr(const Queue& queue, const detail::qr::Leaf<T>& leaf,
                 std::byte* scratch) const override {
    detail::qr::Leaf<T> own = leaf;
    if (leaf.a.strides.row != 1) own.a = leaf.v;
    const Index height = own.a.rows;
    const Index width = own.a.cols;
    const auto for_each_stretch = [&](Index top, const auto& work) {
      share_out(queue, ceil_div(height, rows_per_sum), height * width / 2, [&](Range stretches) {
        for (Index s = stretches.begin; s < stretches.end; ++s) {
          const Index first = std::max(s * rows_per_sum, top);
          const Index end = lesser((s + 1) * rows_per_sum, height);
          if (first < end) {
            work(s, [=](const Matrix<T>& matrix) {
              return matrix.block(first, 0, end - first, width);
            });
          }
        }
      });
    };

    if (own.a.data != leaf.a.data) {
      for_each_stretch(0,
                       [&](Index, const auto& rows_of) { copy(rows_of(own.a), rows_of(leaf.a)); });
    }
    auto* const sums = reinterpret_cast<Dots*>(scratch);
    for (Index k = 0; k < width; ++k) {
      sums[0] = {};
      for_each_stretch(k + 1, [&](Index s, const auto& rows_of) {
        sums[s] = kernels_.sum(rows_of(own.a), k, detail::qr::headroom_for(height));
      });
      for (Index s = 1; s * rows_per_sum < height; ++s) sums[0].include(sums[s]);
      const auto reflection = detail::qr::reflect_head(own, k, sums[0]);
      for_each_stretch(k + 1, [&](Index, const auto& rows_of) {
        kernels_.reflect(rows_of(own.a), k, reflection);
      });
    }
    if (own.a.data != leaf.a.data) {
      for_each_stretch(0,
                       [&](Index, const auto& rows_of) { copy(rows_of(leaf.a), rows_of(own.a)); });
    }
    run_pass(queue, leaf.expansion());
  }

  void swap(const Queue& queue, const detail::lu::Swaps<T>& swaps,
            std::byte* /*scratch*/) const override {
    const Index turns = swaps.end - swaps.begin;
    // A few columns keep several misses of the cache in flight. Adjacent ones go all at once.
    const Index together = swaps.a.strides.col == 1 ? swaps.count() : 4;
    const bool prefetches = swaps.a.strides.col != 1;
    share_out(queue, swaps.count(), swaps.count() * turns, [=](Range tasks) {
      for_each_part(tasks, together, [&](Range part) {
        for (Index turn = 0; turn < turns; ++turn) {
          const Index row = swaps.row(turn);
          for (Index task = part.begin; task < part.end; ++task) {
            const Index ahead = swaps.column(lesser(task + together, tasks.end - 1));
            if (prefetches) __builtin_prefetch(&swaps.a(swaps.pivots[row] - 1, ahead), 1, 2);
            swaps.swap(row, swaps.column(task));
          }
        }
      });
    });
  }

  void solve(const Queue& queue, const detail::lu::Substitution<T>& substitution,
             std::byte* /*scratch*/) const override {
    solve_in_shares(queue, substitution, kernels_.solve);
  }

  void run_together(const Context<T>& context, Index count,
                    const detail::Tasks<T>& tasks) const override {
    std::atomic<Index> taken = 0;
    std::atomic_flag has_failed;
    std::exception_ptr failure;
    run_team(context.queue.threads, [&](const Team& team) {
      Context<T> own = context;
      own.queue = {.kind = Queue::Kind::host};
      if (team.rank > 0) own.options.workspace = nullptr;
      try {
        for (Index task = team.rank; task < count; task = team.size + taken++) tasks(own, task);
      } catch (...) {
        if (!has_failed.test_and_set()) failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

 private:
  using Dots = detail::qr::PlainDots<T>;
  using Substitution = detail::lu::Substitution<T>;
  static constexpr Index rows_per_sum = 2048;

  /// One thread factors a panel in the time that the others need for their shares of the rest.
  static Index panel_for(const Queue& queue, Index cols) {
    const Index width =
        std::clamp<Index>(cols / (8 + 3 * queue.threads), cols < 300 ? 24 : 32, 192);
    return width < 48 ? width / 8 * 8 : width / 24 * 24;  // whole register tiles
  }

  static void solve_in_shares(const Queue& queue, const Substitution& job,
                              void (*solve)(const Substitution&)) {
    constexpr Index group = sides_per_group<T>;
    const Index groups = ceil_div(job.b.cols, group);
    share_out(queue, groups, groups > 1 ? job.b.rows * job.b.cols : 0, [&](Range own) {
      const Index first = own.begin * group;
      if (own.size() > 0) {
        solve({job.lower, job.b.columns(first, lesser(own.end * group, job.b.cols) - first)});
      }
    });
  }

  static void copy(const Matrix<T>& to, const Matrix<T>& from) {
    for (Index i = 0; i < to.rows; ++i) {
      for (Index j = 0; j < to.cols; ++j) to(i, j) = from(i, j);
    }
  }

  Kernels<T> kernels_;
};

}  // namespace

template <class T>
std::unique_ptr<detail::LeafEngine<T>> make_engine(const Kernels<T>& kernels) {
  return std::make_unique<CpuLeafEngine<T>>(kernels);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<detail::LeafEngine<T>> make_engine(const Kernels<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::cpu::leaves
