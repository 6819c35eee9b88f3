#pragma once

namespace lockstep {

namespace detail::ode {

enum class Method { automatic, dormand_prince, rosenbrock, bdf };

template <Method>
struct MethodIs {};

}  // namespace detail::ode

/// The explicit Runge-Kutta pair of orders 5 and 4, for cells that are not stiff.
inline constexpr detail::ode::MethodIs<detail::ode::Method::dormand_prince> dormand_prince;

/// Rodas5P, which is L-stable and of order 5. It takes a Jacobian in every step.
inline constexpr detail::ode::MethodIs<detail::ode::Method::rosenbrock> rosenbrock;

/// Backward differences of orders 1 to 5. They keep a Jacobian for many steps.
inline constexpr detail::ode::MethodIs<detail::ode::Method::bdf> bdf;

}  // namespace lockstep
