#include <iostream>

#include "commands/commands.hpp"
#include "files/output_file.hpp"
#include "files/results_file.hpp"
#include "page/page.hpp"
#include "page/verdicts.hpp"
#include "report/baseline.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {

int run_report(const ReportRequest& request) {
  if (!(request.tolerance >= 0)) throw InputError("--tolerance must be 0 or more");
  std::vector<Record> records;
  records.reserve(request.files.size());
  for (const std::string& file : request.files) records.push_back(read_results(file));
  std::optional<Record> baseline;
  if (request.baseline) baseline = read_results(*request.baseline);

  if (request.html) {
    check_output(*request.html);
    for (const Record& record : records) check_distinct(*request.html, record.name);
    if (baseline) check_distinct(*request.html, baseline->name);
    write_output(*request.html, [&](std::ostream& out) { write_page(out, records); });
  }
  bool passes = true;
  for (const Record& record : records) {
    if (baseline) {
      passes = holds_up(std::cout, record, *baseline, request.tolerance) && passes;
      continue;
    }
    std::cout << one_line(record.name) << '\n';
    for (const std::string& verdict : verdicts_on(record)) {
      std::cout << "- " << one_line(verdict) << '\n';
    }
  }
  return passes ? 0 : 1;
}

}  // namespace lockstep::perf
