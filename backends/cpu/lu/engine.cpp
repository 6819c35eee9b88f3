#include "cpu/lu/engine.hpp"

#include <atomic>
#include <cstring>
#include <exception>

#include "cpu/lu/kernels.hpp"
#include "cpu/team.hpp"

namespace lockstep::cpu::lu {
namespace {

using detail::Context;
using detail::Matrix;
using detail::Queue;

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

template <class T>
class LuEngine final : public detail::lu::Engine<T> {
 public:
  explicit LuEngine(const Kernels<T>& kernels) : kernels_(kernels) {}

  void run(const Queue& queue, const detail::lu::Pass<T>& any) const override {
    std::visit([&](const auto& pass) { run_pass(queue, pass); }, any);
  }

  void fetch(const Queue& /*queue*/, void* to, const void* from, std::size_t bytes) const override {
    std::memcpy(to, from, bytes);
  }

  /// Few threads lose little to a panel, and gain more from large products.
  [[nodiscard]] detail::lu::Widths widths(const Queue& queue) const override {
    constexpr Index panel = 96;
    return {leaf_width, panel, queue.threads < 4 ? panel : Index{256} * queue.threads};
  }

  [[nodiscard]] Index most_order(Index cols) const override {
    return cols == 1 && !detail::is_complex<T> ? most_order_for_vector : lu::most_order;
  }

  [[nodiscard]] std::size_t scratch_bytes(const detail::Footprint& a) const override {
    return a.row_stride == 1 ? 0 : a.rows * lesser(a.cols, leaf_width) * sizeof(T);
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

  void solve(const Queue& /*queue*/, const detail::lu::Substitution<T>& substitution,
             std::byte* /*scratch*/) const override {
    kernels_.solve(substitution);
  }

  void run_together(const Context<T>& context, Index count,
                    const detail::lu::Tasks<T>& tasks) const override {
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
  static void copy(const Matrix<T>& to, const Matrix<T>& from) {
    for (Index i = 0; i < to.rows; ++i) {
      for (Index j = 0; j < to.cols; ++j) to(i, j) = from(i, j);
    }
  }

  Kernels<T> kernels_;
};

}  // namespace

template <class T>
std::unique_ptr<detail::lu::Engine<T>> make_engine(const Kernels<T>& kernels) {
  return std::make_unique<LuEngine<T>>(kernels);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<detail::lu::Engine<T>> make_engine(const Kernels<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::cpu::lu
