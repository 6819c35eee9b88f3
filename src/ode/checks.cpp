#include <lockstep/ode/detail/checks.hpp>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "core/argument_checks.hpp"
#include "core/formatted.hpp"

namespace lockstep::detail::ode {
namespace {

std::string call_named(std::string_view label) { return formatted("integrate(\"{}\")", label); }

const char* reason_of(OdeStatus status) {
  switch (status) {
    case OdeStatus::not_finite:
      return "its state or its rates were not finite";
    case OdeStatus::too_many_steps:
      return "it reached most_steps";
    default:
      return "its step became too short for the time to resolve";
  }
}

}  // namespace

void check(std::string_view label, const Queue& queue, const Arguments& given) {
  const std::string call = call_named(label);
  const ArgumentChecks checks(call.c_str());
  const Index unknowns = given.y.cols;
  if (unknowns < given.least_unknowns || unknowns > given.most_unknowns) {
    checks.refuse("y has {} unknowns for each of {} cells; the functor takes {}{}", unknowns,
                  given.y.rows, given.least_unknowns < given.most_unknowns ? "from 1 to " : "",
                  given.most_unknowns);
  }

  const bool is_single = given.y.element_bytes == sizeof(float);
  const double least =
      is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  const double most =
      is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  const auto is_finite = [&](double time) { return std::abs(time) <= most; };
  if (!is_finite(given.t0) || !is_finite(given.t1) || !is_finite(given.t1 - given.t0)) {
    checks.refuse(
        "t0 is {} and t1 is {}; they and their difference must be finite in the type of y",
        given.t0, given.t1);
  }
  if (!(given.relative >= 0) || given.relative >= 1) {
    checks.refuse("relative is {}; it must be from 0 to below 1", given.relative);
  }
  for (Index i = 0; i < unknowns; ++i) {
    if (given.absolute[i] >= least) continue;
    checks.refuse("absolute is {} for unknown {}; it must be positive, and at least {:.2}",
                  given.absolute[i], i, least);
  }
  if (given.most_steps < 1) {
    checks.refuse("most_steps is {}; it must be positive", given.most_steps);
  }
  if (!(given.longest_step > 0)) {
    checks.refuse("longest_step is {}; it must be positive", given.longest_step);
  }

  if (given.records.rows < 0) {
    if (!given.throws) checks.refuse("throws is false, so it needs records to tell of failures");
    checks.memory({}, {{"y", given.y}});
  } else {
    if (given.records.rows != given.y.rows) {
      checks.refuse("there are {} records; there must be one for each of y's {} cells",
                    given.records.rows, given.y.rows);
    }
    checks.memory({}, {{"y", given.y}, {"records", given.records}});
  }
  if (given.throws) refuse_capture(queue, call.c_str());
}

void report_failure(std::string_view label, Index count, std::vector<Index> cells,
                    const OdeRecord& first) {
  const std::string message = formatted(
      "lockstep::{}: cell {} stopped at t = {} after {} steps, as {}{}. Cells that failed hold "
      "their last good states, and all others are done",
      call_named(label), cells[0], first.time, first.steps, reason_of(first.status),
      count > 1 ? formatted("; {} more failed", count - 1) : "");
  throw IntegrationFailed(message, count, std::move(cells));
}

}  // namespace lockstep::detail::ode
