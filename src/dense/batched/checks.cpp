#include <lockstep/dense/detail/batched/call.hpp>

#include "dense/level3/checks.hpp"

namespace lockstep::detail::batched {

CheckedGemm check(const char* trans_a, const char* trans_b, const Footprint& a, const Footprint& b,
                  const Footprint& c, const Footprint& sizes) {
  const Checks checks("gemm_batched");
  if (sizes.layers >= 0) {
    checks.batch({"sizes", sizes}, {"C", c});
    checks.memory({{"sizes", sizes}}, {{"C", c}});
    if (sizes.rows != 1 && sizes.rows != 3) {
      checks.refuse("sizes has {} numbers for each matrix; it must have 1, or m, n and k",
                    sizes.rows);
    }
  }
  return checks.gemm(trans_a, trans_b, a, b, c);
}

void check_sizes(const char* routine, const Stored<const int>& sizes,
                 std::initializer_list<Index> limits) {
  for (Index matrix = 0; matrix < sizes.count; ++matrix) {
    for (Index axis = 0; const Index limit : limits) {
      const int size = sizes[matrix](lesser(axis++, sizes.rows - 1), 0);
      if (size >= 0 && size <= limit) continue;
      Checks(routine).refuse("a size of matrix {} is {}; it must be from 0 to {}", matrix, size,
                             limit);
    }
  }
}

}  // namespace lockstep::detail::batched
