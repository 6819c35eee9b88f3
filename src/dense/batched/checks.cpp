#include <string>

#include <lockstep/dense/detail/batched/call.hpp>

#include "dense/level3/checks.hpp"

namespace lockstep::detail::batched {
namespace {

constexpr Index largest_order = 256;  // past which one thread would take seconds

void check_rows(const Checks& checks, const Footprint& a, const char* name,
                const Footprint& other) {
  checks.batch({name, other}, {"A", a});
  if (other.rows == a.rows) return;
  checks.refuse("the second extent of {} is {}; it must be {}, like A's", name, other.rows, a.rows);
}

void check_factors(const Checks& checks, const Footprint& a, const Footprint& pivots) {
  checks.square(a);
  if (a.rows > largest_order) {
    checks.refuse("A is {}; it may be at most {}, and larger matrices are for getrf",
                  dimensions(a.rows, a.cols), dimensions(largest_order, largest_order));
  }
  check_rows(checks, a, "pivots", pivots);
}

}  // namespace

CheckedGemm check(const char* trans_a, const char* trans_b, const Footprint& a, const Footprint& b,
                  const Footprint& c) {
  return Checks("gemm_batched").gemm(trans_a, trans_b, a, b, c);
}

void check_getrf(const Footprint& a, const Footprint& pivots, const Footprint& faults) {
  const Checks checks("getrf_batched");
  check_factors(checks, a, pivots);
  checks.batch({"info", faults}, {"A", a});
  checks.memory({}, {{"A", a}, {"pivots", pivots}, {"info", faults}});
}

Op check_getrs(const char* trans, const Footprint& a, const Footprint& pivots, const Footprint& b) {
  const Checks checks("getrs_batched");
  const Op op = checks.op("trans", trans);
  check_factors(checks, a, pivots);
  check_rows(checks, a, "B", b);
  checks.memory({{"A", a}, {"pivots", pivots}}, {{"B", b}});
  return op;
}

}  // namespace lockstep::detail::batched
