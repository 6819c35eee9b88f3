#include "flow/gas.hpp"

namespace lockstep::perf {
namespace {

using GasState = std::array<double, 5>;

FlowInputs face(const GasState& left, const GasState& right) {
  FlowInputs inputs{};
  std::ranges::copy(right, std::ranges::copy(left, inputs.begin()).out);
  return inputs;
}

/// A simple wave of an ideal gas with a sawtooth profile, rippled, on a slowly varying wind.
GasState wave_state(Index cell) {
  const auto x = static_cast<double>(cell);
  const double u = 0.8 * (std::fmod(x, 997) / 997 - 0.5) + 0.05 * std::sin(x / 9);
  const double sound = 1 + 0.2 * u;
  const double rho = std::pow(sound, 5);
  return {rho, u + 1.6 * std::sin(x / 5000), 0.1, -0.2, rho * sound * sound / 1.4};
}

FlowProblem limiter(const char* name, Limiter kind) {
  FlowProblem problem = problem_like<PlainLimiter<Limiter::minmod>>(name);
  problem.random = [](Random& r) { return FlowInputs{r.between(-1, 1), r.between(-1, 1)}; };
  problem.physical = [](Index cell) {
    const double middle = wave_state(cell + 1)[0];
    return FlowInputs{middle - wave_state(cell)[0], wave_state(cell + 2)[0] - middle};
  };
  problem.answer = [=](const FlowInputs& in, Index) { return limited_slope(kind, in[0], in[1]); };
  problem.prepare = [=](const FlowMemory& memory) { return prepare_limiter(kind, memory); };
  problem.cpu_size = 300'000;
  return problem;
}

FlowProblem hllc() {
  FlowProblem problem = problem_like<PlainHllc>("hllc");
  problem.random = [](Random& r) {
    // At this range of speeds, each of the four arms gets about a quarter of the faces.
    const double drift = r.between(-3, 3);
    const auto state = [&] {
      return GasState{r.between(0.5, 2), drift + r.between(-0.5, 0.5), r.between(-1, 1),
                      r.between(-1, 1), r.between(0.5, 2)};
    };
    const GasState left = state();
    return face(left, state());
  };
  problem.physical = [](Index cell) { return face(wave_state(cell), wave_state(cell + 1)); };
  problem.answer = [](const FlowInputs& in, Index) { return hllc_flux(in); };
  problem.prepare = prepare_hllc;
  return problem;
}

FlowAnswer star_state(const FlowInputs& in, Index /*element*/) {
  const PlainRiemann plain;
  FlowAnswer answer = widely_computed(plain, in);
  const double p = answer.outputs[0];
  // Rounding in the velocities moves p, and the densities with it, by far more near a vacuum.
  const double speeds = std::abs(in[1]) + std::abs(in[4]) +
                        plain.escape * (plain.side(in[0], in[2]).c + plain.side(in[3], in[5]).c);
  const double sound = std::sqrt(plain.gamma * p / larger(answer.outputs[2], answer.outputs[3]));
  answer.scales[1] = speeds;
  for (const int o : {0, 2, 3}) answer.scales[o] *= p > 0 ? 1 + speeds / sound : 1;
  answer.path = (p > in[2] ? 1 : 0) + (p > in[5] ? 1 : 0);
  return answer;
}

FlowProblem riemann() {
  FlowProblem problem = problem_like<PlainRiemann>("riemann");
  problem.random = [](Random& r) {
    const auto decades = [&](double count) { return std::pow(10, r.between(-count, count) / 2); };
    return FlowInputs{decades(1), r.between(-2, 2), decades(2),
                      decades(1), r.between(-2, 2), decades(2)};
  };
  problem.physical = [](Index cell) {
    const GasState l = wave_state(cell);
    const GasState r = wave_state(cell + 1);
    return FlowInputs{l[0], l[1], l[4], r[0], r[1], r[4]};
  };
  problem.answer = star_state;
  problem.prepare = prepare_riemann;
  problem.cpu_size = 30'000;
  problem.gpu_size = 4'000'000;
  return problem;
}

}  // namespace

std::vector<FlowProblem> gas_problems() {
  return {limiter("minmod", Limiter::minmod),
          limiter("van-leer", Limiter::van_leer),
          limiter("monotonized-central", Limiter::monotonized_central),
          limiter("superbee", Limiter::superbee),
          hllc(),
          riemann()};
}

}  // namespace lockstep::perf
