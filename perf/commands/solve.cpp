#include <algorithm>
#include <cmath>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "files/matrix_file.hpp"
#include "solvers/least_squares.hpp"
#include "solvers/linear_system.hpp"
#include "solvers/residual.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

constexpr Index most_columns_checked = 64;

/// The least and the greatest exponent among the parts of a matrix's entries that are not zero.
struct Exponents {
  static constexpr int none = 1 << 20;
  int least = none;
  int most = -none;

  explicit Exponents(const HostMatrix& matrix) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      for (Index i = 0; i < matrix.rows(); ++i) {
        for (const double part : {matrix.get(i, j).real(), matrix.get(i, j).imag()}) {
          if (part == 0) continue;
          least = std::min(least, std::ilogb(part));
          most = std::max(most, std::ilogb(part));
        }
      }
    }
  }
};

void scale(HostMatrix& matrix, int exponent) {
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index i = 0; i < matrix.rows(); ++i) {
      const std::complex<double> entry = matrix.get(i, j);
      matrix.set(i, j, {std::ldexp(entry.real(), exponent), std::ldexp(entry.imag(), exponent)});
    }
  }
}

/// Multiplies both sides by the power of two that it returns, if A is near an end of its type's
/// range. The elimination would underflow or overflow there. No entry is moved close to the other
/// end, so none loses a digit.
int bring_into_range(HostMatrix& a, HostMatrix& b) {
  const Exponents of_a(a);
  const Exponents of_b(b);
  const int safe = a.type().single ? 100 : 900;
  const int up = std::min(-of_a.most, safe - of_b.most);
  const int down = std::max(safe - of_a.most, -safe - std::min(of_a.least, of_b.least));
  const int shift = of_a.most < -safe / 2 ? std::max(up, 0) : std::min(down, 0);
  if (shift != 0) {
    scale(a, shift);
    scale(b, shift);
  }
  return shift;
}

/// The first so many columns of a matrix, and after them random ones.
HostMatrix with_columns(const HostMatrix& matrix, Index cols) {
  HostMatrix result = random_matrix(matrix.type(), matrix.rows(), cols, 1);
  std::copy_n(matrix.bytes().begin(), std::min(matrix.bytes().size(), result.bytes().size()),
              result.bytes().begin());
  return result;
}

Residual residual_in(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b, Index column) {
  return a.rows() == a.cols() ? residual_of(a, x, b, column)
                              : least_squares_residual(a, x, b, column);
}

/// Of evenly spaced columns, the first and the last among them.
Residual worst_residual(const HostMatrix& a, const HostMatrix& x, const HostMatrix& b, Index cols) {
  const Index checked = std::min(cols, most_columns_checked);
  Residual worst;
  for (Index turn = 0; turn < checked; ++turn) {
    const Residual own = residual_in(a, x, b, turn * (cols - 1) / std::max<Index>(checked - 1, 1));
    if (own.scaled > worst.scaled || std::isnan(own.scaled)) worst = own;
  }
  return worst;
}

struct Solution {
  HostMatrix x;
  std::string method;
  double seconds;
};

Solution solution_of(const Device& device, HostMatrix& a, const HostMatrix& b, bool is_mixed) {
  double seconds = 0;
  if (a.rows() != a.cols()) {
    HostMatrix x = solve_least_squares(device, a, b, seconds);
    return {std::move(x),
            a.rows() > a.cols() ? "least squares by QR" : "the shortest solution by QR", seconds};
  }
  LinearSystem system(device, a, b);
  Refinement refinement;
  seconds = seconds_of([&] { refinement = system.solve(is_mixed); });
  return {system.solution(),
          is_mixed ? "by LU in mixed precision (" + account_of(refinement) + ")" : "by LU",
          seconds};
}

}  // namespace

int run_solve(const SolveRequest& request) {
  prepare_matrix_output(request.output);
  const auto a_file = open_matrix(request.a);
  const auto b_file = open_matrix(request.b);
  const MatrixHeader left = a_file->header();
  const MatrixHeader right = b_file->header();
  const std::string what = describe_system(left, right);
  const bool is_square = left.rows == left.cols;
  if (request.mixed && !is_square) {
    throw InputError(what + " cannot be solved: --mixed needs a square A");
  }
  if (right.rows != left.rows) {
    throw InputError(formatted("{} cannot be solved: B must have {} rows", what, left.rows));
  }
  const ScalarType type{.single = left.type.single && right.type.single && !request.mixed,
                        .complex = left.type.complex || right.type.complex};
  const auto n = static_cast<double>(left.rows);
  const auto cols = static_cast<double>(left.cols);
  const double sides = static_cast<double>(right.cols) + 1;
  const Machine machine(request.device != "cpu");
  const Device& device =
      solving_device(machine, request.device, what,
                     static_cast<double>(type.bytes()) * (n * cols + 3 * std::max(n, cols) * sides),
                     is_square ? LinearSystem::bytes(type, n, sides, request.mixed)
                               : least_squares_bytes(type, n, cols, sides));

  // Rounding hides most singular matrices, but the solution for one more, random column shows them.
  HostMatrix a = read_finite(*a_file, type, request.a);
  HostMatrix b = read_finite(*b_file, type, request.b);
  const int shift = bring_into_range(a, b);
  b = with_columns(b, right.cols + 1);
  const auto [x, method, seconds] = [&] {
    try {
      return solution_of(device, a, b, request.mixed);
    } catch (const SingularMatrix& singular) {
      const std::string_view cause = singular.what();
      throw InputError(request.a + std::string(cause.substr(cause.find(": "))));
    }
  }();
  const Residual residual = worst_residual(a, x, b, right.cols);
  const double condition = residual_in(a, x, b, right.cols).growth;
  const bool passes = residual.scaled < Residual::threshold;
  write_matrix(request.output, with_columns(x, right.cols), right.is_vector ? 1 : 2);

  std::cout << one_line(request.output) << ": " << dimensions(left.cols, right.cols) << ' '
            << type.name() << ", " << method << " on the " << device.info().kind() << " in "
            << with_prefix(seconds, "s") << '\n';
  if (std::isnan(residual.scaled)) {
    std::cerr << "lockstep: X is not finite: it is too large for " << type.name()
              << ", or A is singular\n";
    return 1;
  }
  std::cout << formatted(
      fmt::runtime(left.rows > left.cols
                       ? "residual: ||Ax-b|| = {:.3g}, and ||A'(Ax-b)|| is {:.3g} of ||A|| (||A|| "
                         "||x|| + ||b||)"
                       : "residual: ||Ax-b|| = {:.3g}, which is {:.3g} of ||A|| ||x|| + ||b||"),
      std::ldexp(residual.norm, -shift), residual.relative);
  if (right.cols > 1) {
    std::cout << ", in the worst of " << std::min(right.cols, most_columns_checked) << " columns";
  }
  std::cout << '\n';
  if (!(condition * type.unit_roundoff() < 0.01)) {
    std::cerr << formatted(
        "lockstep: warning: A is {}, or nearly so, or badly scaled (its condition number is "
        "at least {:.2g}); X may have no correct digit\n",
        is_square ? "singular" : "of deficient rank", std::fmin(condition, 1e300));
  }
  if (!passes) std::cerr << "lockstep: the residual is too large for X to be trusted\n";
  return passes ? 0 : 1;
}

}  // namespace lockstep::perf
