#include "mechanism.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace chemistry {
namespace {

using Table = std::map<std::string, double>;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

double look_up(const Table& table, const std::string& name, const std::string& what) {
  require(table.contains(name), "the " + what + " " + name + " is not supported");
  return table.at(name);
}

/// The file's units, in ours.
struct Units {
  double concentration;
  double time;
  double activation;  ///< in kelvins

  explicit Units(const YAML::Node& file) {
    const auto name = [&](const char* kind, const std::string& usual) {
      return file["units"] ? file["units"][kind].as<std::string>(usual) : usual;
    };
    const Table quantities{{"mol", 1}, {"kmol", 1e3}, {"molec", 1 / 6.02214076e23}};
    const std::string quantity = name("quantity", "kmol");
    concentration = look_up(quantities, quantity, "unit") /
                    std::pow(look_up({{"m", 1}, {"cm", 0.01}}, name("length", "m"), "unit"), 3);
    time = look_up({{"s", 1}}, name("time", "s"), "unit");
    const Table energies{{"K", gas_constant}, {"J/mol", 1},       {"kJ/mol", 1e3},
                         {"J/kmol", 1e-3},    {"cal/mol", 4.184}, {"kcal/mol", 4184}};
    activation =
        look_up(energies, name("activation-energy", name("energy", "J") + "/" + quantity), "unit") /
        gas_constant;
  }

  [[nodiscard]] Arrhenius rate(const YAML::Node& given, int order) const {
    require(given && given.IsMap(), "a rate constant is missing");
    return {given["A"].as<double>() * std::pow(concentration, 1 - order) / time,
            given["b"].as<double>(), given["Ea"].as<double>() * activation};
  }
};

Species species_of(const YAML::Node& given) {
  const Table grams{{"H", 1.008},  {"He", 4.002602}, {"C", 12.011},
                    {"N", 14.007}, {"O", 15.999},    {"Ar", 39.95}};
  Species species{};
  for (const auto& [element, atoms] : given["composition"].as<Table>()) {
    species.molar_mass += 1e-3 * atoms * look_up(grams, element, "element");
  }
  const YAML::Node thermo = given["thermo"];
  require(thermo["model"].as<std::string>() == "NASA7", "only the model NASA7 is supported");
  const auto data = thermo["data"].as<std::vector<std::array<double, 7>>>();
  require(data.size() == 1 || data.size() == 2, "NASA7 has one or two ranges");
  species.switch_temperature = thermo["temperature-ranges"][1].as<double>();
  std::ranges::copy(data.front(), species.cold);
  std::ranges::copy(data.back(), species.hot);
  return species;
}

/// Reads both sides, and returns the third body: "M", a species, or "" for none.
std::string read_equation(const Mechanism& mechanism, const std::string& equation,
                          Reaction& reaction) {
  std::istringstream words(equation);
  Side* side = &reaction.reactants;
  std::string third_body;
  int copies = 1;
  for (std::string word; words >> word;) {
    if (word == "+") continue;
    if (word == "<=>" || word == "=" || word == "=>") {
      reaction.is_reversible = word != "=>";
      side = &reaction.products;
    } else if (word == "M") {
      reaction.kind = Reaction::Kind::three_body;
      third_body = word;
    } else if (word.starts_with("(+")) {
      reaction.kind = Reaction::Kind::lindemann;
      if (word == "(+") words >> third_body;
      if (word != "(+") third_body = word.substr(2);
      third_body = third_body.substr(0, third_body.size() - 1);
    } else if (word.size() == 1 && std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      copies = word[0] - '0';
    } else {
      require(side->count + copies <= Side::most, "a side has too many molecules");
      std::fill_n(side->species + side->count, copies, mechanism.number_of(word));
      side->count += copies;
      copies = 1;
    }
  }
  require(reaction.reactants.count > 0 && reaction.products.count > 0, "a side is empty");
  return third_body;
}

void add_reaction(Mechanism& mechanism, const YAML::Node& given, const Units& units) {
  const auto type = given["type"].as<std::string>("elementary");
  require(type == "elementary" || type == "three-body" || type == "falloff",
          "the type " + type + " is not supported");
  for (const std::string key : {"orders", "SRI", "Tsang", "units"}) {
    require(!given[key], key + " is not supported");
  }

  Reaction reaction;
  const std::string third_body =
      read_equation(mechanism, given["equation"].as<std::string>(), reaction);
  const int order = reaction.reactants.count;
  if (reaction.kind == Reaction::Kind::lindemann) {
    reaction.rate = units.rate(given["high-P-rate-constant"], order);
    reaction.low_pressure = units.rate(given["low-P-rate-constant"], order + 1);
  } else {
    reaction.rate = units.rate(given["rate-constant"], order + (third_body.empty() ? 0 : 1));
  }
  if (const YAML::Node troe = given["Troe"]) {
    require(reaction.kind == Reaction::Kind::lindemann, "Troe needs a falloff reaction");
    reaction.kind = Reaction::Kind::troe;
    const auto reciprocal = [&](const char* key) {
      return std::min(1 / troe[key].as<double>(), 1e30);
    };
    std::ranges::copy(std::array{troe["A"].as<double>(), reciprocal("T3"), reciprocal("T1"),
                                 troe["T2"].as<double>(0)},
                      reaction.troe);
  }

  const bool is_one_species = !third_body.empty() && third_body != "M";
  reaction.efficiency = is_one_species ? 0 : given["default-efficiency"].as<double>(1);
  reaction.first_collider = static_cast<int>(mechanism.colliders.size());
  const Table listed = given["efficiencies"] ? given["efficiencies"].as<Table>() : Table{};
  for (const auto& [name, efficiency] : is_one_species ? Table{{third_body, 1}} : listed) {
    mechanism.colliders.push_back({mechanism.number_of(name), efficiency - reaction.efficiency});
  }
  reaction.end_collider = static_cast<int>(mechanism.colliders.size());
  mechanism.reactions.push_back(reaction);
}

/// The first of a list whose `key` has this value.
YAML::Node find(const YAML::Node& list, const std::string& key, const std::string& value) {
  for (const YAML::Node& entry : list) {
    if (entry[key].as<std::string>("") == value) return entry;
  }
  throw std::runtime_error("nothing has the " + key + " " + value);
}

}  // namespace

int Mechanism::number_of(const std::string& name) const {
  const auto found = std::ranges::find(names, name);
  require(found != names.end(), "there is no species " + name);
  return static_cast<int>(found - names.begin());
}

std::vector<double> Mechanism::state(double temperature, const std::string& moles) const {
  std::vector<double> y(1 + species.size());
  std::istringstream parts(moles);
  for (std::string name, amount; std::getline(parts >> std::ws, name, ':');) {
    double own = -1;
    std::getline(parts, amount, ',');
    require(std::istringstream(amount) >> own && own >= 0,
            "a mixture is like H2:2,O2:1, and not " + moles);
    y[1 + number_of(name)] += own * species[number_of(name)].molar_mass;
  }
  const double mass = std::accumulate(y.begin(), y.end(), 0.0);
  require(mass > 0, "the mixture is empty");
  for (double& share : y) share /= mass;
  y[0] = temperature;
  return y;
}

Mechanism read_mechanism(const std::string& path) {
  std::string place = path;
  try {
    const YAML::Node file = YAML::LoadFile(path);
    const YAML::Node phase = find(file["phases"], "thermo", "ideal-gas");
    require(!phase["reactions"] || phase["reactions"].as<std::string>("") == "all",
            "the phase must take all of the file's reactions");
    Mechanism mechanism;
    if (phase["species"] && phase["species"].IsSequence()) {
      mechanism.names = phase["species"].as<std::vector<std::string>>();
    } else {
      for (const YAML::Node& each : file["species"]) {
        mechanism.names.push_back(each["name"].as<std::string>());
      }
    }
    for (const std::string& name : mechanism.names) {
      place = path + ", species " += name;
      mechanism.species.push_back(species_of(find(file["species"], "name", name)));
    }
    place = path;
    const Units units(file);
    for (const YAML::Node& given : file["reactions"]) {
      place = path + ", reaction " += given["equation"].as<std::string>("");
      add_reaction(mechanism, given, units);
    }
    require(!mechanism.reactions.empty(), "there are no reactions");
    return mechanism;
  } catch (const std::exception& error) {
    throw std::runtime_error(place + ": " + error.what());
  }
}

}  // namespace chemistry
