#pragma once

// Functions that take a kernel's numbers under every strategy. Plain numbers go to the standard
// library, and lanes to branch-free code whose errors docs/flow.md lists.

#include <type_traits>

#include <lockstep/flow/control.hpp>

namespace lockstep {

namespace detail {
template <class T>
concept RealNumber =
    std::is_floating_point_v<T> || is_expression<T> || std::is_floating_point_v<typename T::Scalar>;
}

// clang-format off
template <class Real> LOCKSTEP_FLAT auto abs(const Real& x) { return detail::operate<detail::Abs>(x); }
template <class Real> LOCKSTEP_FLAT auto sqrt(const Real& x) { return detail::operate<detail::Sqrt>(x); }

template <detail::RealNumber Real> LOCKSTEP_FLAT auto exp(const Real& x) { return detail::operate<detail::Exp>(x); }
template <detail::RealNumber Real> LOCKSTEP_FLAT auto log(const Real& x) { return detail::operate<detail::Log>(x); }
template <detail::RealNumber Real> LOCKSTEP_FLAT auto sin(const Real& x) { return detail::operate<detail::Sin>(x); }
template <detail::RealNumber Real> LOCKSTEP_FLAT auto cos(const Real& x) { return detail::operate<detail::Cos>(x); }
template <detail::RealNumber Real> LOCKSTEP_FLAT auto tanh(const Real& x) { return detail::operate<detail::Tanh>(x); }
template <detail::RealNumber Real> LOCKSTEP_FLAT auto erf(const Real& x) { return detail::operate<detail::Erf>(x); }
// clang-format on

template <class A, class B>
  requires detail::RealNumber<A> || detail::RealNumber<B>
LOCKSTEP_FLAT auto pow(const A& base, const B& exponent) {
  return detail::operate<detail::Pow>(base, exponent);
}

/// Like std::min, it returns `a` if the two are equal or either is NaN.
template <class A, class B>
LOCKSTEP_FLAT auto min(const A& a, const B& b) {
  return detail::operate<detail::Min>(a, b);
}

/// Like std::max, it returns `a` if the two are equal or either is NaN.
template <class A, class B>
LOCKSTEP_FLAT auto max(const A& a, const B& b) {
  return detail::operate<detail::Max>(a, b);
}

}  // namespace lockstep
