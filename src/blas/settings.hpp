#pragma once

#include <lockstep/dense/gemm_options.hpp>

namespace lockstep::detail::blas {

struct Settings {
  GemmOptions options;
  bool logs;
};

/// From LOCKSTEP_BLAS_*. A value that is not understood is reported, and the default is taken.
Settings read_settings();

}  // namespace lockstep::detail::blas
