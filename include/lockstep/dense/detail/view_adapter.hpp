#pragma once

// From the caller's Views and scalars to those of the engines.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>

namespace lockstep::detail {

template <class Real>
struct EngineScalar<Kokkos::complex<Real>> {
  using type = Complex<Real>;
};

template <class View>
using ScalarOf = EngineScalarOf<typename View::non_const_value_type>;

template <class View>
auto scalar_for(const typename View::non_const_value_type& value) {
  if constexpr (is_complex<ScalarOf<View>>) {
    return ScalarOf<View>(value.real(), value.imag());
  } else {
    return value;
  }
}

template <class T, class View>
Matrix<T> matrix_of(const View& view) {
  return {reinterpret_cast<T*>(view.data()),
          static_cast<Index>(view.extent(0)),
          static_cast<Index>(view.extent(1)),
          {static_cast<Index>(view.stride(0)), static_cast<Index>(view.stride(1))}};
}

}  // namespace lockstep::detail
