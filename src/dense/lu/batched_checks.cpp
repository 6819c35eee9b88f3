#include <string>

#include <lockstep/dense/detail/batched/systems.hpp>

#include "dense/checks.hpp"

namespace lockstep::detail::batched {
namespace {

constexpr Index largest_order = 256;  // past which one thread would take seconds

void check_count(const Checks& checks, const Footprint& a, const char* name,
                 const Footprint& other) {
  if (other.layers == a.layers) return;
  checks.refuse(std::string(name) + " is a batch of " + std::to_string(other.layers) +
                "; it must be a batch of " + std::to_string(a.layers) + ", like A");
}

void check_rows(const Checks& checks, const Footprint& a, const char* name,
                const Footprint& other) {
  check_count(checks, a, name, other);
  if (other.rows == a.rows) return;
  checks.refuse("the second extent of " + std::string(name) + " is " + std::to_string(other.rows) +
                "; it must be " + std::to_string(a.rows) + ", like A's");
}

void check_factors(const Checks& checks, const Footprint& a, const Footprint& pivots) {
  checks.square(a);
  if (a.rows > largest_order) {
    checks.refuse("A is " + dimensions(a.rows, a.cols) + "; it may be at most " +
                  dimensions(largest_order, largest_order) + ", and larger matrices are for getrf");
  }
  check_rows(checks, a, "pivots", pivots);
}

}  // namespace

void check_factorings(const Footprint& a, const Footprint& pivots, const Footprint& faults) {
  const Checks checks("getrf_batched");
  check_factors(checks, a, pivots);
  check_count(checks, a, "info", faults);
  checks.memory({}, {{"A", a}, {"pivots", pivots}, {"info", faults}});
}

Op check_solutions(const char* trans, const Footprint& a, const Footprint& pivots,
                   const Footprint& b) {
  const Checks checks("getrs_batched");
  const Op op = checks.op("trans", trans);
  check_factors(checks, a, pivots);
  check_rows(checks, a, "B", b);
  checks.memory({{"A", a}, {"pivots", pivots}}, {{"B", b}});
  return op;
}

}  // namespace lockstep::detail::batched
