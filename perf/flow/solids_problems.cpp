#include <iterator>

#include "flow/solids.hpp"

namespace lockstep::perf {
namespace {

PlainEos::Entry entry_of(const Substance& substance) {
  const auto& [model, rho0, k] = substance;
  PlainEos::Entry entry{model, 1 / rho0, {k[0], k[1], k[2], k[3], k[4]}};
  if (model == Model::mie_gruneisen) {
    entry.k[0] = rho0 * k[0] * k[0];
    entry.k[3] = rho0 * k[2];
  } else if (model == Model::jwl) {
    entry.k[0] = k[0] / k[2];
    entry.k[1] = k[1] / k[3];
  } else if (model == Model::cochran_chan) {
    entry.k[0] = k[0] * (1 - k[4] / (k[2] - 1));
    entry.k[1] = k[1] * (1 - k[4] / (k[3] - 1));
    entry.k[5] = k[4] * (k[0] / (k[2] - 1) - k[1] / (k[3] - 1));
  } else if (model == Model::murnaghan) {
    entry.k[2] = k[0] / k[1];
  } else if (model == Model::birch_murnaghan) {
    entry.k[1] = 0.75 * (k[1] - 4);
  } else if (model == Model::vinet) {
    entry.k[1] = 1.5 * (k[1] - 1);
  }
  return entry;
}

FlowInputs cell_of(double material, double compression, double energy) {
  const double whole = std::floor(material);
  return {whole, compression * substances.at(static_cast<std::size_t>(whole)).rho0, energy};
}

FlowProblem eos() {
  constexpr auto kinds = static_cast<double>(substances.size());
  FlowProblem problem = problem_like<PlainEos>("eos");
  problem.random = [](Random& r) {
    const FlowInputs drawn{r.between(0, kinds), r.between(0.95, 1.3), r.between(1, 4)};
    return cell_of(drawn[0], drawn[1], drawn[2]);
  };
  // Layers of about 60 cells, with a pressure wave going through them.
  problem.physical = [](Index cell) {
    const auto x = static_cast<double>(cell);
    const double wave = std::sin(x / 700);
    return cell_of(std::fmod(x / 60 + 0.4 * (1 + std::sin(x / 170)), kinds), 1.12 + 0.15 * wave,
                   2.5 + wave);
  };
  problem.answer = [entries = PlainEos::prepared_entries()](const FlowInputs& in, Index) {
    FlowAnswer answer = widely_computed(PlainEos{{}, entries.data()}, in);
    // One rounding of the density moves the pressure by that share of rho c^2.
    answer.scales[0] += in[1] * answer.outputs[1] * answer.outputs[1];
    answer.path = in[0];
    return answer;
  };
  problem.prepare = prepare_eos;
  return problem;
}

FlowProblem j2() {
  FlowProblem problem = problem_like<PlainJ2>("j2");
  // About half of the points yield.
  problem.random = [](Random& r) {
    const double load = r.between(0, 400);
    FlowInputs in{};
    for (int i = 0; i < 6; ++i) in[i] = load * r.between(-1, 1);
    in[6] = r.between(0, 0.05);
    return in;
  };
  // Rows of 500 points across a bent plate, which yields near its faces.
  problem.physical = [](Index point) {
    const double height = static_cast<double>(point % 500) / 250 - 1;
    const double bending = 700 * height * std::sin(static_cast<double>(point) / 40'000 + 1);
    return FlowInputs{
        bending, 0.3 * bending, 0, 10, 0, 40 * (1 - height * height), 0.01 * height * height};
  };
  problem.answer = [](const FlowInputs& in, Index) {
    const PlainJ2 steel;
    FlowAnswer answer = widely_computed(steel, in);
    double stress = steel.yield_stress;
    for (int i = 0; i < 6; ++i) stress += std::abs(in[i]);
    std::fill_n(answer.scales.begin(), 6, stress);
    answer.scales[6] += stress / steel.shear_modulus;
    answer.path = answer.outputs[6] > in[6] ? 1 : 0;
    return answer;
  };
  problem.prepare = prepare_j2;
  return problem;
}

}  // namespace

std::vector<PlainEos::Entry> PlainEos::prepared_entries() {
  std::vector<Entry> result(substances.size());
  std::ranges::transform(substances, result.begin(), entry_of);
  return result;
}

kernels::Material material_of(const Substance& substance) {
  using kernels::Material;
  const auto& [model, rho0, k] = substance;
  if (model == Model::gas) return Material::stiffened_gas(k[0], k[1]);
  if (model == Model::mie_gruneisen) return Material::mie_gruneisen(rho0, k[0], k[1], k[2]);
  if (model == Model::jwl) return Material::jwl(rho0, k[0], k[1], k[2], k[3], k[4]);
  if (model == Model::cochran_chan) {
    return Material::cochran_chan(rho0, k[0], k[1], k[2], k[3], k[4]);
  }
  if (model == Model::murnaghan) return Material::murnaghan(rho0, k[0], k[1]);
  if (model == Model::birch_murnaghan) return Material::birch_murnaghan(rho0, k[0], k[1]);
  return Material::vinet(rho0, k[0], k[1]);
}

std::vector<kernels::Material> materials() {
  std::vector<kernels::Material> result;
  std::ranges::transform(substances, std::back_inserter(result), material_of);
  return result;
}

std::vector<FlowProblem> solid_problems() { return {eos(), j2()}; }

}  // namespace lockstep::perf
