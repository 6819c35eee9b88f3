// solve --method cg or gmres.

#include <algorithm>
#include <chrono>
#include <iostream>

#include <lockstep/core/error.hpp>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "files/output_file.hpp"
#include "page/chart.hpp"
#include "report/progress.hpp"
#include "sparse/iterative_solver.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {
namespace {

/// The residuals of the first few columns, for the plot, and a line of progress now and then.
class History {
 public:
  explicit History(Index columns) : columns_(columns) {}

  void add(std::int64_t iteration, double residual) {
    if (std::ssize(results_) < most_plotted) {
      curves_.resize(results_.size() + 1, {1.0});
      curves_.back().push_back(residual);
    }
    const auto now = std::chrono::steady_clock::now();
    if (now - shown_ < std::chrono::milliseconds(line_.is_on_terminal() ? 100 : 2000)) return;
    shown_ = now;
    line_.show(
        formatted("{}iteration {}: residual {:.2e}",
                  columns_ > 1 ? formatted("column {} of {}, ", results_.size() + 1, columns_) : "",
                  iteration, residual));
  }

  void end_column(const KrylovResult& result) {
    results_.push_back(result);
    line_.erase();
  }

  [[nodiscard]] const std::vector<KrylovResult>& results() const { return results_; }

  [[nodiscard]] Chart chart(const std::string& title, double tolerance) const {
    constexpr std::size_t most_points = 1000;
    Chart chart{title, {"iteration", false}, {"||b - Ax|| / ||b||"}, {}};
    if (tolerance > 0) chart.level = tolerance;
    for (const std::vector<double>& curve : curves_) {
      Series series{formatted("column {}", chart.series.size() + 1), {}, Series::Style::curve};
      const std::size_t stride = curve.size() / most_points + 1;
      for (std::size_t i = 0; i < curve.size(); ++i) {
        if (i % stride == 0 || i + 1 == curve.size()) {
          series.points.push_back({static_cast<double>(i), curve[i]});
        }
      }
      chart.series.push_back(series);
    }
    return chart;
  }

 private:
  static constexpr Index most_plotted = 7;

  Index columns_;
  std::vector<std::vector<double>> curves_;
  std::vector<KrylovResult> results_;
  StatusLine line_;
  std::chrono::steady_clock::time_point shown_ = std::chrono::steady_clock::now();
};

std::string advice(const SolveRequest& request, const SparseFile& a, KrylovStatus status) {
  if (request.method == "cg" && !a.is_hermitian()) {
    return "A is not symmetric or Hermitian, so use --method gmres";
  }
  if (status == KrylovStatus::matrix_not_definite ||
      status == KrylovStatus::preconditioner_not_definite) {
    return "use --method gmres";
  }
  if (status == KrylovStatus::breakdown) return "check A, or try a --preconditioner";
  return formatted("try a --preconditioner, {}or a larger {}",
                   request.method == "gmres" ? "a longer --restart, " : "",
                   status == KrylovStatus::stagnated ? "--tolerance" : "--max-iterations");
}

/// Returns the exit status.
int report(const SolveRequest& request, const SparseFile& a,
           const std::vector<KrylovResult>& results) {
  const auto is_worse = [](const KrylovResult& one, const KrylovResult& other) {
    return one.converged() != other.converged() ? other.converged() : one.residual > other.residual;
  };
  const auto worst = std::ranges::min_element(results, is_worse);
  if (worst == results.end()) return 0;
  std::cout << formatted("residual: ||Ax-b|| is {:.3g} of ||b|| after {} iteration{}",
                         worst->residual, worst->iterations, worst->iterations == 1 ? "" : "s")
            << (results.size() > 1 ? formatted(", in the worst of {} columns\n", results.size())
                                   : "\n");
  if (worst->converged()) return 0;
  std::cerr << "lockstep: " << describe(worst->status) << "; " << advice(request, a, worst->status)
            << '\n';
  return 1;
}

const Device& device_for(const SolveRequest& request, const Machine& machine,
                         const MatrixHeader& left, const MatrixHeader& right, ScalarType type) {
  const std::string what = describe_system(left, right);
  if (left.rows != left.cols) {
    throw InputError(
        formatted("{} cannot be solved: --method {} needs a square A", what, request.method));
  }
  if (right.rows != left.rows) {
    throw InputError(formatted("{} cannot be solved: B must have {} rows", what, left.rows));
  }
  const double vector_bytes = static_cast<double>(type.bytes()) * static_cast<double>(left.rows);
  const double vectors = 6.0 + (request.method == "gmres" ? request.restart : 0) +
                         (request.preconditioner == "block-jacobi" ? request.block_size : 0);
  const double file_bytes = SparseFile::bytes_for(left);
  const bool lacks_space = machine.gpu() != nullptr && machine.gpu()->info().kokkos_space.empty();
  const char* const obstacle =
      lacks_space ? "this Kokkos has no space for it, which cg and gmres need" : nullptr;
  if (lacks_space && request.device == "gpu") {
    throw InputError(std::string("--device gpu: ") + obstacle);
  }
  return solving_device(machine, request.device, what,
                        file_bytes + 2 * vector_bytes * static_cast<double>(right.cols),
                        file_bytes / 2 + vectors * vector_bytes, obstacle);
}

}  // namespace

int run_sparse_solve(const SolveRequest& request) {
  prepare_matrix_output(request.output);
  if (request.plot) {
    check_output(*request.plot);
    for (const std::string& other : {request.output, request.a, request.b}) {
      check_distinct(*request.plot, other);
    }
  }
  const auto a_file = open_matrix(request.a);
  const auto b_file = open_matrix(request.b);
  const MatrixHeader right = b_file->header();
  const ScalarType type{.complex = a_file->header().type.complex || right.type.complex};
  const Machine machine(request.device != "cpu");
  const Device& device = device_for(request, machine, a_file->header(), right, type);
  const SparseFile a(*a_file, request.a);
  const HostMatrix b = read_finite(*b_file, type, request.b);

  History history(right.cols);
  const IterativeMethod method{request.method,
                               request.preconditioner,
                               request.block_size,
                               {.tolerance = request.tolerance,
                                .max_iterations = request.max_iterations,
                                .restart = request.restart,
                                .monitor = [&](std::int64_t iteration, double residual) {
                                  history.add(iteration, residual);
                                }}};
  std::optional<HostMatrix> x;
  const double seconds = seconds_of([&] {
    try {
      x = solve_iteratively(device.info().is_gpu, a, b, method,
                            [&](const KrylovResult& own) { history.end_column(own); });
    } catch (const Error& error) {
      const std::string_view cause = error.what();
      if (cause.find("Jacobi: ") == std::string_view::npos) throw;
      throw InputError(formatted("{}{}; use another --preconditioner", request.a,
                                 cause.substr(cause.find(": "))));
    }
  });
  write_matrix(request.output, x.value(), right.is_vector ? 1 : 2);  // NOLINT(*-optional-access)
  const std::string how =
      request.method + (request.preconditioner == "none" ? "" : " with " + request.preconditioner);
  if (request.plot) {
    write_output(*request.plot, [&](std::ostream& out) {
      write_svg(out, {history.chart(how, request.tolerance)});
    });
  }
  std::cout << formatted("{}: {} {}, by {} on the {} in {}\n", one_line(request.output),
                         dimensions(a.rows(), right.cols), type.name(), how, device.info().kind(),
                         with_prefix(seconds, "s"));
  return report(request, a, history.results());
}

}  // namespace lockstep::perf
