#include "dense/level3/trsm.hpp"

#include "dense/level3/checks.hpp"

namespace lockstep::detail {
namespace {

/// How many right-hand sides each thread should solve on its own. It is all of them if the
/// threads had better stay together.
Index strip_width(const Queue& queue, Index order, Index sides) {
  constexpr Index most_order = 512;       // a larger triangle is better shared in its products
  constexpr double least_products = 1e6;  // fewer do not repay waking the threads
  const double products = static_cast<double>(order * sides) * static_cast<double>(order);
  if (queue.threads == 1 || order > most_order || products < least_products) return sides;
  return round_up(ceil_div(sides, queue.threads), 16);
}

}  // namespace

std::optional<TrsmForm> form_of(
    const TrsmLetters& letters,
    const std::function<void(int position, const std::string& cause)>& refuse) {
  const struct {
    const char* name;
    const char* text;
    const char* choices;
  } arguments[] = {{"side", letters.side, "LR"},
                   {"uplo", letters.uplo, "LU"},
                   {"trans", letters.trans, "NTC"},
                   {"diag", letters.diag, "UN"}};
  int chosen[4] = {};
  for (int i = 0; i < 4; ++i) {
    const auto& [name, text, choices] = arguments[i];
    chosen[i] = find_letter(text, choices).value_or(-1);
    if (chosen[i] >= 0) continue;
    refuse(i + 1, wrong_letter(name, text, choices));
    return std::nullopt;
  }
  return TrsmForm{chosen[0] == 0, chosen[1] == 0, static_cast<Op>(chosen[2]), chosen[3] == 0};
}

template <class T>
void trsm(const Context<T>& context, const lu::Triangle<T>& triangle, const Matrix<T>& b) {
  if (b.rows == 0 || b.cols == 0) return;
  const lu::Engine<T>& leaves = *context.backend->lu_engine;
  if (const Index strip = strip_width(context.queue, b.rows, b.cols); strip < b.cols) {
    return leaves.run_together(context, ceil_div(b.cols, strip), [&](Context<T> own, Index task) {
      own.queue.threads = 1;
      own.is_concurrent = true;
      trsm(own, triangle, b.columns(task * strip, lesser(strip, b.cols - task * strip)));
    });
  }
  const Index leaf = leaves.most_order(b.cols);
  if (b.rows <= leaf) {
    return leaves.solve(context.queue, lu::Substitution<T>::with(triangle, b), context.scratch);
  }

  // A lower triangle gives the top half of the unknowns first, and an upper one the bottom half.
  const Index half = first_half(b.rows, leaf);
  const Index first = triangle.is_lower ? 0 : half;
  const Index second = triangle.is_lower ? half : 0;
  const Matrix<T> x1 = b.block(first, 0, triangle.is_lower ? half : b.rows - half, b.cols);
  const Matrix<T> x2 = b.block(second, 0, b.rows - x1.rows, b.cols);
  trsm(context, triangle.part(first, x1.rows), x1);
  subtract_product(context, x2, triangle.a.block(second, first, x2.rows, x1.rows), x1.read_only(),
                   triangle.conjugated);
  trsm(context, triangle.part(second, x2.rows), x2);
}

template <class T>
void trsm(const Context<T>& context, const TrsmForm& form, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b) {
  const SolverContext<T> solver(context);
  scale_block(solver, b, alpha);
  if (alpha == T(0)) return;
  const lu::Triangle<T> triangle = under<T>(form.op, {a, form.is_lower, form.has_unit_diagonal});
  form.from_left ? trsm(solver, triangle, b) : trsm(solver, triangle.transposed(), b.transposed());
}

template <class T>
void run_trsm(const Context<T>& context, const TrsmLetters& letters, T alpha,
              const Matrix<const T>& a, const Matrix<T>& b) {
  const Checks checks("trsm");
  checks.options(context.options);
  const auto form = form_of(letters, [&](int, const std::string& cause) { checks.refuse(cause); });
  if (!form) return;
  checks.square(a.footprint());
  if ((form->from_left ? b.rows : b.cols) != a.rows) {
    checks.refuse("B is {}; it must have {} {}, like A", dimensions(b.rows, b.cols), a.rows,
                  form->from_left ? "rows" : "columns");
  }
  checks.memory({{"A", a.footprint()}}, {{"B", b.footprint()}});
  trsm(context, *form, alpha, a, b);
}

#define LOCKSTEP_INSTANTIATE(T)                                                            \
  template void trsm(const Context<T>&, const lu::Triangle<T>&, const Matrix<T>&);         \
  template void trsm(const Context<T>&, const TrsmForm&, T, const Matrix<const T>&,        \
                     const Matrix<T>&);                                                    \
  template void run_trsm(const Context<T>&, const TrsmLetters&, T, const Matrix<const T>&, \
                         const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
