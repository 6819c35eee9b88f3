#include <algorithm>
#include <cmath>
#include <istream>
#include <locale>
#include <optional>
#include <ostream>
#include <sstream>
#include <string_view>

#include <lockstep/core/error.hpp>

#include "core/formatted.hpp"
#include "registry/machine_profile.hpp"

namespace lockstep::detail {
namespace {

// Users keep these files. Terms, paths and engines may be added within a version, because readers
// skip the names that they do not know.
constexpr std::string_view profile_magic = "lockstep-profile";
constexpr int profile_version = 1;

/// Far beyond any real cost, and so small that no prediction overflows.
constexpr double largest_cost = 1;

/// The lines that have content, as words. Numbers are read the same way in every locale.
class ProfileLines {
 public:
  explicit ProfileLines(std::istream& in) : in_(in) { words_.imbue(std::locale::classic()); }

  /// Moves on, and returns the line's first word.
  std::string next() {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    for (std::string line; std::getline(in_, line);) {
      if (++number_ == 1 && line.starts_with(byte_order_mark)) {
        line.erase(0, byte_order_mark.size());
      }
      words_.clear();
      words_.str(line);
      if (std::string first = word(); !first.empty() && first[0] != '#') return first;
    }
    throw Error("it is cut short");
  }

  /// Empty at the end of the line.
  std::string word() {
    std::string text;
    words_ >> text;
    return text;
  }

  double number() {
    double value = 0;
    if (!(words_ >> value)) refuse("lacks a number");
    return value;
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw Error(formatted("line {} {}", number_, fault));
  }

 private:
  std::istream& in_;
  std::istringstream words_;
  int number_ = 0;
};

/// Nothing if the line has no term that this version knows.
std::optional<Costs> parse_costs(ProfileLines& lines) {
  Costs costs;
  bool any = false;
  bool has_unknown = false;
  for (std::string name = lines.word(); !name.empty(); name = lines.word()) {
    const double cost = lines.number();
    if (std::isnan(cost) || cost < 0 || cost > largest_cost) {
      lines.refuse("has a cost that is not from 0 to 1");
    }
    const auto* term = std::ranges::find(model_terms, name, &NamedTerm::name);
    has_unknown = has_unknown || term == model_terms.end();
    if (term == model_terms.end()) continue;
    costs.*term->member = cost;
    any = any || cost > 0;
  }
  if (any) return costs;
  if (!has_unknown) lines.refuse("has no costs");
  return std::nullopt;
}

}  // namespace

MachineProfile parse_profile(std::istream& in) {
  ProfileLines lines(in);
  if (lines.next() != profile_magic) throw Error("it is not a Lockstep profile in UTF-8");
  if (lines.number() != profile_version) {
    throw Error(formatted("its version is not {}", profile_version));
  }
  if (lines.next() != "processor") lines.refuse("does not name the processor");

  MachineProfile profile{lines.word()};
  for (std::string engine = lines.next(); engine != "end"; engine = lines.next()) {
    const std::string type = lines.word();
    const std::string path = lines.word();
    if (type.size() != 1) lines.refuse("does not name an engine, a type and a path");
    if (const auto costs = parse_costs(lines)) profile.costs[{engine, type[0], path}] = *costs;
  }
  return profile;
}

void write_profile(std::ostream& out, const MachineProfile& profile) {
  out << formatted("{} {}\nprocessor {}\n", profile_magic, profile_version, profile.processor)
      << "# engine, type, path, and the seconds for one unit of each term\n";
  for (const auto& [key, costs] : profile.costs) {
    const auto& [engine, type, path] = key;
    out << formatted("{} {} {}", engine, type, path);
    for (const NamedTerm& term : model_terms) {
      const double cost = std::min(costs.*term.member, largest_cost);
      if (cost > 0) out << formatted(" {} {:.4g}", term.name, cost);
    }
    out << '\n';
  }
  out << "end\n";
}

}  // namespace lockstep::detail
