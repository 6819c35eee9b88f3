// The public names of the maths. Include this after any overloads of them.

namespace lockstep {

// NOLINTBEGIN(misc-unused-using-decls)
using detail::abs, detail::fabs, detail::copysign, detail::signbit, detail::fma;
using detail::exp, detail::expm1, detail::log, detail::log1p, detail::log2, detail::log10;
using detail::floor, detail::ceil, detail::trunc, detail::round;
using detail::isnan, detail::isinf, detail::isfinite;
using detail::min, detail::max, detail::fmin, detail::fmax, detail::clamp;
using detail::sin, detail::cos, detail::tan, detail::asin, detail::acos, detail::atan,
    detail::atan2;
using detail::sinh, detail::cosh, detail::tanh, detail::erf;
using detail::sqrt, detail::cbrt, detail::hypot, detail::pow;
// NOLINTEND(misc-unused-using-decls)

}  // namespace lockstep
