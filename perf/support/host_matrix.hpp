#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "support/types.hpp"

namespace lockstep::perf {

/// A dense, column-major matrix whose scalar type is chosen at run time. It starts as zeros.
class HostMatrix {
 public:
  HostMatrix(ScalarType type, Index rows, Index cols)
      : type_(type), rows_(rows), cols_(cols), lines_((size_bytes() + line - 1) / line) {
    fill(std::byte{0});
  }

  [[nodiscard]] ScalarType type() const { return type_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  [[nodiscard]] std::span<std::byte> bytes() { return {parts<std::byte>(), size_bytes()}; }
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {parts<std::byte>(), size_bytes()};
  }

  /// On all threads, so that a large matrix's pages are spread out as a View's are.
  void fill(std::byte value);

  [[nodiscard]] std::complex<double> get(Index i, Index j) const {
    const Index at = first_part(i, j);
    return {part(at), type_.complex ? part(at + 1) : 0.0};
  }

  void set(Index i, Index j, std::complex<double> value) {
    const Index at = first_part(i, j);
    set_part(at, value.real());
    if (type_.complex) set_part(at + 1, value.imag());
  }

 private:
  // Aligned like a View, so that vector loads meet cache lines as they do in a Kokkos code.
  static constexpr std::size_t line = 64;
  struct alignas(line) CacheLine {
    CacheLine() {}  // NOLINT(modernize-use-equals-default): that would touch every page
    std::byte bytes[line];
  };

  template <class Part>
  Part* parts() {
    return reinterpret_cast<Part*>(lines_.data());
  }
  template <class Part>
  [[nodiscard]] const Part* parts() const {
    return reinterpret_cast<const Part*>(lines_.data());
  }

  [[nodiscard]] std::size_t size_bytes() const { return rows_ * cols_ * type_.bytes(); }
  [[nodiscard]] Index first_part(Index i, Index j) const {
    return (i + j * rows_) * (type_.complex ? 2 : 1);
  }
  [[nodiscard]] double part(Index at) const {
    return type_.single ? parts<float>()[at] : parts<double>()[at];
  }
  void set_part(Index at, double value) {
    if (type_.single) {
      parts<float>()[at] = static_cast<float>(value);
    } else {
      parts<double>()[at] = value;
    }
  }

  ScalarType type_;
  Index rows_;
  Index cols_;
  std::vector<CacheLine> lines_;
};

}  // namespace lockstep::perf
