#pragma once

// The ways to run a kernel. docs/reference/strategies.md says when each one wins.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/detail/control/branching.hpp>
#include <lockstep/flow/detail/control/flattening.hpp>
#include <lockstep/flow/detail/method.hpp>

namespace lockstep {

namespace detail {

/// The control of a strategy that is used as a flow, on plain numbers. A CPU then has no lanes to
/// fill, so it branches.
template <Method How>
using PlainControl = std::conditional_t<How == Method::flattened && LOCKSTEP_GPU_PASS,
                                        Flattening<double, Blending::reduced>, Branching<double>>;

template <Method How, bool Exact = false>
struct Strategy {};

/// The constants below must be empty, or device code could not use them. So they know no element.
template <Method How>
struct Anonymous {
  struct Stateless : PlainControl<How> {
    static constexpr bool knows_element = false;
    LOCKSTEP_FLAT static Strategy<How> flow(Stateless& /*self*/) { return {}; }
  };
  [[nodiscard]] LOCKSTEP_FLAT static Stateless get() { return {}; }
};

template <Method How>
struct Keyed {
  mutable PlainControl<How> owned;
  [[nodiscard]] LOCKSTEP_FLAT PlainControl<How>& get() const { return owned; }
};

template <>
struct Strategy<Method::branching> : Flow<Anonymous<Method::branching>> {};
template <>
struct Strategy<Method::flattened> : Flow<Anonymous<Method::flattened>> {};

}  // namespace detail

/// Each element computes only the arm that it takes.
inline constexpr detail::Strategy<detail::Method::branching> branching{};

/// Every element computes one reduced equation: SIMD lanes on a CPU, no divergence on a GPU.
inline constexpr detail::Strategy<detail::Method::flattened> flattened{};

/// Flattened without SIMD, which shows what flattening costs a scalar CPU.
inline constexpr detail::Strategy<detail::Method::flattened_scalar> flattened_scalar{};

/// Every arm, blended as p * a + (1 - p) * b. An Inf or NaN in any arm spoils the result.
inline constexpr detail::Strategy<detail::Method::flattened_arithmetic> flattened_arithmetic{};

/// SIMD lanes that compute the arms that at least one of them takes.
inline constexpr detail::Strategy<detail::Method::skipping> skipping{};

/// Skipping, with two registers for each value, which hides the latency of long dependent chains.
inline constexpr detail::Strategy<detail::Method::wide> wide{};

/// The same with four registers, for short loops with few variables.
inline constexpr detail::Strategy<detail::Method::wider> wider{};

/// Skipping, after each block of elements is sorted by path. Loops refill their idle lanes.
inline constexpr detail::Strategy<detail::Method::regrouped> regrouped{};

/// Regrouped, with one sort over all elements.
inline constexpr detail::Strategy<detail::Method::regrouped_globally> regrouped_globally{};

/// Whichever strategy has lately been fastest for the label. The choice changes no bit of a result.
/// Some calls are timed, and those wait for the execution space.
inline constexpr detail::Strategy<detail::Method::autotuned> autotuned{};

/// The same strategy, with arithmetic on the kernel's numbers that gives the same bits under every
/// strategy and on every device.
template <detail::Method How, bool Exact>
constexpr detail::Strategy<How, true> reproducible(detail::Strategy<How, Exact> /*strategy*/) {
  static_assert(How != detail::Method::flattened_arithmetic,
                "lockstep::reproducible: the arithmetic blend changes results by design");
  return {};
}

/// The flow of `branching` or `flattened` for one element of the user's own parallel_for. Kernels
/// need it if they use flow.element or its random numbers.
template <detail::Method How>
LOCKSTEP_FLAT auto keyed(detail::Strategy<How> /*strategy*/, std::uint64_t element) {
  static_assert(How == detail::Method::branching || How == detail::Method::flattened,
                "lockstep::keyed: only branching and flattened can run a single element");
  detail::Flow<detail::Keyed<How>> flow;
  flow.owned.element = {static_cast<std::uint32_t>(element),
                        static_cast<std::uint32_t>(element >> 32)};
  return flow;
}

}  // namespace lockstep
