#pragma once

#include <vector>

#include "support/proxies.hpp"

namespace lockstep::test {

template <class T>
using ContextOf = detail::Context<detail::EngineScalarOf<T>>;

/// On the tuned engine, with narrow panels, and by plain passes.
template <class T>
std::vector<ContextOf<T>> solver_contexts() {
  using Scalar = detail::EngineScalarOf<T>;
  static const LeafProxy<Scalar> narrow;
  static const LeafProxy<Scalar> plain(true);
  return {context_with<Scalar>(), context_with<Scalar>(&narrow, {.threads = 3}),
          context_with<Scalar>(&plain, {.threads = 1})};
}

}  // namespace lockstep::test
