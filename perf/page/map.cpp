#include "page/map.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// Workloads that have their first variant, and most others, in common.
struct Family {
  std::vector<std::string> variants;
  std::vector<const Comparison*> comparisons;

  [[nodiscard]] bool has(const Result& result) const {
    return std::ranges::count(variants, result.variant) > 0;
  }

  [[nodiscard]] bool suits(const Comparison& comparison) const {
    const auto shared =
        std::ranges::count_if(comparison.results, [&](const Result& each) { return has(each); });
    const auto added = std::ssize(comparison.results) - shared;
    constexpr int columns_in_view = 8;
    return shared > added && has(comparison.results.front()) &&
           (added == 0 || std::ssize(variants) + added <= columns_in_view);
  }

  void add(const Comparison& comparison) {
    comparisons.push_back(&comparison);
    for (const Result& result : comparison.results) {
      if (!has(result)) variants.push_back(result.variant);
    }
  }
};

void write_cell(std::ostream& out, const Comparison& comparison, const std::string& variant) {
  const auto result = std::ranges::find(comparison.results, variant, &Result::variant);
  if (result == comparison.results.end()) {
    out << "<td></td>";
    return;
  }
  const std::vector<const Result*> leaders = comparison.leaders();
  const double ratio =
      leaders.empty() ? 1 : result->seconds.median / leaders.front()->seconds.median;
  std::string look = ratio < 1.25 ? "near" : ratio < 2 ? "slow" : "far";
  std::string words = as_ratio(ratio) + "×";
  if (!result->competes()) look = "aside";
  if (!result->verdict.ok) look = words = "wrong";
  if (std::ranges::count(leaders, &*result) > 0) {
    look = "best";
    words = leaders.size() > 1 ? "tie" : "best";
  }
  out << "<td class='" << look << "' title='"
      << escaped(formatted("{} ± {}%, error {}, {}", with_prefix(result->seconds.median, "s"),
                           with_decimals(100 * result->seconds.noise, 1),
                           scientific(result->verdict.error), result->engine))
      << "'>" << words << "</td>";
}

void write_table(std::ostream& out, const Family& family) {
  constexpr int rows_under_a_heading = 21;
  out << "<table class='map'>\n";
  for (int row = 0; const Comparison* comparison : family.comparisons) {
    if (row++ % rows_under_a_heading == 0) {
      out << "<tr><th></th><th>size</th><th>best time</th>";
      for (const std::string& variant : family.variants) {
        out << "<th>" << escaped(variant) << "</th>";
      }
      out << "</tr>\n";
    }
    const auto best = best_time(comparison);
    out << "<tr><th>" << escaped(comparison->workload) << " <i>" << escaped(comparison->input)
        << "</i></th><td>" << comparison->size << "</td><td>"
        << (best ? with_prefix(best->median, "s") : "") << "</td>";
    for (const std::string& variant : family.variants) write_cell(out, *comparison, variant);
    out << "</tr>\n";
  }
  out << "</table>\n";
}

}  // namespace

void write_map(std::ostream& out, const std::vector<Topic>& topics, const std::string& device) {
  std::vector<Family> families;
  for (const Topic& topic : topics) {
    const Comparison* const comparison = topic.largest(device);
    if (comparison == nullptr) continue;
    const auto own =
        std::ranges::find_if(families, [&](const Family& each) { return each.suits(*comparison); });
    (own != families.end() ? *own : families.emplace_back()).add(*comparison);
  }
  if (families.empty()) return;
  out << "<details open><summary>On " << the(device) << "</summary>\n";
  for (const Family& family : families) write_table(out, family);
  out << "</details>\n";
}

}  // namespace lockstep::perf
