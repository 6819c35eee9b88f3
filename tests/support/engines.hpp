#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <lockstep/dense/detail/level3/gemm_call.hpp>
#include <lockstep/dense/detail/level3/planner.hpp>

namespace lockstep::test {

using detail::Index;

/// A matrix within a buffer.
struct Placement {
  Index offset;
  Index rows;
  Index cols;
  detail::Strides strides;

  [[nodiscard]] Index at(Index i, Index j) const { return offset + strides.offset(i, j); }
};

/// A gemm call whose three matrices lie in one buffer of T: float, double or a std::complex.
template <class T>
struct Problem {
  std::vector<T> buffer;
  Placement a;
  Placement b;
  Placement c;
  std::string trans_a = "N";
  std::string trans_b = "N";
  T alpha = 1;
  T beta = 0;

  T& operator()(const Placement& matrix, Index i, Index j) { return buffer[matrix.at(i, j)]; }

  /// The call for a copy of the buffer that starts at `base`.
  [[nodiscard]] auto call_at(void* base) const {
    using Scalar = detail::EngineScalarOf<T>;
    auto* const data = static_cast<Scalar*>(base);
    return detail::GemmCall<Scalar>{trans_a.c_str(),
                                    trans_b.c_str(),
                                    *reinterpret_cast<const Scalar*>(&alpha),
                                    {data + a.offset, a.rows, a.cols, a.strides},
                                    {data + b.offset, b.rows, b.cols, b.strides},
                                    *reinterpret_cast<const Scalar*>(&beta),
                                    {data + c.offset, c.rows, c.cols, c.strides}};
  }
};

/// One engine of the device under test, below the public API's choice of engine.
template <class T>
struct EngineUnderTest {
  using Scalar = detail::EngineScalarOf<T>;

  std::string name;
  std::shared_ptr<const detail::Engine<Scalar>> engine;
  detail::Queue queue;

  /// Runs on memory of the device, and waits.
  void run(const detail::GemmCall<Scalar>& call, const GemmOptions& options) const;

  /// Runs on a copy of the problem's buffer, and returns that.
  [[nodiscard]] std::vector<T> solve(const Problem<T>& problem,
                                     const GemmOptions& options = {}) const;

  /// Likewise, for one triangle of a square C.
  [[nodiscard]] std::vector<T> solve_triangle(const Problem<T>& problem, bool is_lower,
                                              const GemmOptions& options) const;

  /// Likewise, by a given plan. No extent may be 0.
  [[nodiscard]] std::vector<T> solve_by(const Problem<T>& problem, const detail::Plan& plan,
                                        int threads) const;

  /// A plan for each route that the engine offers.
  [[nodiscard]] std::vector<detail::Plan> routes(const Problem<T>& problem, int threads) const;

  [[nodiscard]] std::string path_of(const detail::Plan& plan) const {
    return engine->traits().paths[plan.route.path].name;
  }
};

/// Every tuned engine that the device can run, and the portable one.
template <class T>
std::vector<EngineUnderTest<T>> engines();

inline GemmOptions strassen(int depth) {
  return {.algorithm = Algorithm::strassen, .strassen_depth = depth};
}

}  // namespace lockstep::test

#define LOCKSTEP_TEST_SCALARS float, double, std::complex<float>, std::complex<double>
