#pragma once

// A gemm call with its Views reduced to pointers and strides, and the checks on it.

#include <lockstep/dense/detail/engine.hpp>
#include <lockstep/dense/detail/matrix.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep::detail {

template <class T>
struct GemmCall {
  const char* trans_a;
  const char* trans_b;
  T alpha;
  Matrix<const T> a;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;
  Finisher finish = {};
};

struct GemmResult {
  GemmInfo info;
  bool finished = false;  ///< whether the engine has applied the call's Finisher
};

enum class Op { none, transpose, conjugate_transpose, conjugate };

inline bool transposes(Op op) { return op == Op::transpose || op == Op::conjugate_transpose; }

inline constexpr int max_threads = 4096;
inline constexpr std::size_t least_offload_memory = std::size_t{64} << 10;

struct CheckedGemm {
  Op op_a;
  Op op_b;
  Shape shape;
};

/// Throws Error for any argument that is wrong.
CheckedGemm check_gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                       const Footprint& b, const Footprint& c, const GemmOptions& options);

}  // namespace lockstep::detail
