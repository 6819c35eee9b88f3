#pragma once

// The folder inspect/ is all that the `lockstep` tool knows of the library beyond its public API.
// Its scalar types are chosen at run time, so the tool instantiates none of the algorithms.

#include <complex>
#include <string>

#include <lockstep/dense/detail/contract/strassen_table.hpp>
#include <lockstep/dense/detail/contract/tasks.hpp>

namespace lockstep::inspect {

using detail::ceil_div;
using detail::Index;
using detail::max_strassen_depth;
using detail::round_up;
using detail::Shape;

struct ScalarType {
  bool single = false;
  bool complex = false;

  [[nodiscard]] constexpr Index bytes() const { return Index{single ? 4 : 8} * (complex ? 2 : 1); }
  [[nodiscard]] constexpr double unit_roundoff() const { return single ? 0x1p-24 : 0x1p-53; }

  /// As in the names of the BLAS.
  [[nodiscard]] constexpr char letter() const {
    return "dszc"[(single ? 1 : 0) + (complex ? 2 : 0)];
  }
  [[nodiscard]] std::string name() const {
    return std::string(complex ? "complex " : "") + (single ? "float" : "double");
  }

  /// Calls visitor(T{}) with the C++ type.
  template <class Visit>
  decltype(auto) visit(const Visit& visitor) const {  // NOLINT(modernize-use-nodiscard)
    if (complex) return single ? visitor(std::complex<float>{}) : visitor(std::complex<double>{});
    return single ? visitor(float{}) : visitor(double{});
  }
};

/// C = op(A) * op(B) + beta * C, of dense column-major matrices in a device's memory.
struct DeviceProduct {
  ScalarType type;
  Index m;
  Index n;
  Index k;
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  char op_a = 'N';
  char op_b = 'N';
  double beta = 0;

  /// The rows and columns that A has in memory. Likewise for B.
  [[nodiscard]] Index a_rows() const { return op_a == 'N' ? m : k; }
  [[nodiscard]] Index a_cols() const { return op_a == 'N' ? k : m; }
  [[nodiscard]] Index b_rows() const { return op_b == 'N' ? k : n; }
  [[nodiscard]] Index b_cols() const { return op_b == 'N' ? n : k; }

  /// Of the standard product, whatever the method, so that rates compare as times do.
  [[nodiscard]] double flops() const {
    return (type.complex ? 8 : 2) * static_cast<double>(m) * static_cast<double>(n) *
           static_cast<double>(k);
  }
};

}  // namespace lockstep::inspect
