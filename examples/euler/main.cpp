// Sod's shock tube or a blast wave, with the strategy of the flux kernel chosen by a flag.

#include <charconv>
#include <chrono>
#include <iostream>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <lockstep/kernels/exact_riemann.hpp>

#include "picture.hpp"
#include "solver.hpp"

namespace euler {
namespace {

constexpr const char* usage =
    "usage: lockstep_euler sod|blast [--strategy branching|flattened|skipping|regrouped|auto] "
    "[--cells 8..8192] [--output FILE.png]";

struct Request {
  std::string problem;
  Strategy strategy;
  int cells;
  std::string output;
};

Request parse(std::span<char*> words) {
  const auto refuse = [](const std::string& cause) {
    throw std::invalid_argument(cause + "; " + usage);
  };
  const std::string problem = words.empty() ? "" : words[0];
  if (problem != "sod" && problem != "blast") refuse("name a problem first");

  std::map<std::string, std::string> flags{
      {"--strategy", "auto"}, {"--cells", "256"}, {"--output", problem + ".png"}};
  for (std::size_t w = 1; w < words.size(); w += 2) {
    if (!flags.contains(words[w])) refuse(std::string("unknown flag ") + words[w]);
    if (w + 1 == words.size()) refuse(std::string(words[w]) + " needs a value");
    flags[words[w]] = words[w + 1];
  }
  const std::map<std::string, Strategy> strategies{{"branching", lockstep::branching},
                                                   {"flattened", lockstep::flattened},
                                                   {"skipping", lockstep::skipping},
                                                   {"regrouped", lockstep::regrouped},
                                                   {"auto", lockstep::autotuned}};
  if (!strategies.contains(flags["--strategy"])) refuse("unknown strategy " + flags["--strategy"]);

  const std::string& text = flags["--cells"];
  int cells = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), cells).ptr;
  if (*end != '\0' || cells < 8 || cells > 8192) refuse("--cells is " + text);
  return {problem, strategies.at(flags["--strategy"]), cells, flags["--output"]};
}

/// Density and pressure of the gas, which starts at rest.
std::pair<double, double> initial_state(const std::string& problem, double x, double y) {
  if (problem == "sod") return x < 0.5 ? std::pair{1.0, 1.0} : std::pair{0.125, 0.1};
  const bool in_bubble = std::hypot(x - 0.72, y - 0.62) < 0.08;
  return {in_bubble ? 0.2 : 1.0, std::hypot(x - 0.5, y - 0.5) < 0.08 ? 10 : 0.1};
}

void run(const Request& request) {
  const int n = request.cells;
  const Grid gas("gas", n, n);
  const auto host = Kokkos::create_mirror_view(gas);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) {
      const auto [rho, p] = initial_state(request.problem, (i + 0.5) / n, (j + 0.5) / n);
      host(i, j, 0) = rho;
      host(i, j, 3) = p / (adiabatic_index - 1);
    }
  }
  Kokkos::deep_copy(gas, host);

  Solver solver(gas, request.strategy);
  const auto start = std::chrono::steady_clock::now();
  const int steps = solver.advance(0.2);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::cout << steps << " steps in " << time.count() << " s\n";
  if (const auto choice = lockstep::chosen_strategy("x flux"); !choice.empty()) {
    std::cout << "auto chose " << choice << '\n';
  }

  Kokkos::deep_copy(host, gas);
  const std::vector<double> density(host.data(), host.data() + host.size() / 4);
  std::cout << "mass: " << std::accumulate(density.begin(), density.end(), 0.0) / n / n << '\n';
  if (request.problem == "sod") {
    const auto exact =
        lockstep::kernels::ExactRiemann{}(lockstep::branching, 1.0, 0.0, 1.0, 0.125, 0.0, 0.1);
    std::cout << "density behind the shock: " << density[n * 77 / 100]
              << ", exact: " << exact.rho_right << '\n';
  }
  write_picture(request.output, density, n);
  std::cout << "wrote " << request.output << '\n';
}

}  // namespace
}  // namespace euler

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    euler::run(euler::parse(std::span(argv, argc).subspan(1)));
  } catch (const std::exception& error) {
    std::cerr << "lockstep_euler: " << error.what() << '\n';
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}
