#pragma once

// Right-looking factorisation by panels. Each is factored while the one before is still being
// applied, by one of a CPU's threads or on a GPU's urgent stream.

#include <vector>

#include "dense/factor/columns.hpp"

namespace lockstep::detail {

/// Tasks for the threads, beside one that factors a panel of this width.
std::vector<Columns> strips_of(Columns all, Index panel, int threads);

struct Panel : Columns {
  Index number;
};

/// Factors the columns of `span`, applies them as far as column `end`, and returns the panels.
/// `steps` has the matrix a, panel_width(first column), factor(context, panel) and
/// update(context, panel, columns).
template <class T, class Steps>
std::vector<Panel> look_ahead(const Context<T>& context, const Steps& steps, Columns span,
                              Index end) {
  const auto panel_of = [&](Columns left, Index number) {
    return Panel{left.first(steps.panel_width(left.begin)), number};
  };
  std::vector<Panel> panels{panel_of(span, 0)};
  steps.factor(context, panels.back());
  while (panels.back().end < span.end) {
    const Panel done = panels.back();
    const Panel next = panels.emplace_back(panel_of(span.after(done), done.number + 1));
    const Columns rest{next.end, end};

    // Most of the work on a tall matrix is in its panels, which then need all threads.
    const bool is_tall = context.is_on_host() && steps.a.rows - next.begin > 16384 &&
                         rest.count() < 3 * next.count() * context.queue.threads;
    if (rest.count() == 0 || is_tall || context.queue.is_capturing) {
      steps.update(context, done, {next.begin, end});
      steps.factor(context, next);
      continue;
    }
    const std::vector<Columns> strips = strips_of(rest, next.count(), context.queue.threads);
    context.backend->leaves->run_together(
        context, 1 + std::ssize(strips), [&](Context<T> own, Index task) {
          own.is_concurrent = true;
          steps.update(own, done, task == 0 ? next : strips[task - 1]);
          if (task == 0) steps.factor(own, next);
        });
  }
  if (span.end < end) steps.update(context, panels.back(), {span.end, end});
  return panels;
}

}  // namespace lockstep::detail
