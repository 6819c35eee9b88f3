#include "dense/level3/checks.hpp"

#include <lockstep/dense/detail/contract/strassen_table.hpp>

namespace lockstep::detail {

Shape Checks::product(Op op_a, Op op_b, const Footprint& a, const Footprint& b,
                      const Footprint& c) const {
  const Index m = op_a == Op::none ? a.rows : a.cols;
  const Index k = op_a == Op::none ? a.cols : a.rows;
  const Index b_rows = op_b == Op::none ? b.rows : b.cols;
  const Index n = op_b == Op::none ? b.cols : b.rows;
  if (b_rows != k) {
    refuse("op(A) is {} and op(B) is {}; op(B) must have {} rows", dimensions(m, k),
           dimensions(b_rows, n), k);
  }
  if (c.rows != m || c.cols != n) {
    refuse("C is {}; it must be {}, like op(A) * op(B)", dimensions(c.rows, c.cols),
           dimensions(m, n));
  }
  return {m, n, k};
}

CheckedGemm Checks::gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                         const Footprint& b, const Footprint& c) const {
  const Op op_a = op("trans_a", trans_a);
  const Op op_b = op("trans_b", trans_b);
  const Shape shape = product(op_a, op_b, a, b, c);
  const std::initializer_list<Named> operands{{"A", a}, {"B", b}};
  for (const Named& operand : operands) {
    batch(operand, {"C", c}, ", or a View of rank 2 for all to share");
  }
  memory(operands, {{"C", c}});
  return {op_a, op_b, shape};
}

void Checks::batch(const Named& other, const Named& like, const char* alternative) const {
  if (other.array.layers == like.array.layers) return;
  refuse("{} is a batch of {}; it must be a batch of {}, like {}{}", other.name, other.array.layers,
         like.array.layers, like.name, alternative);
}

void Checks::square(const Footprint& a, const char* name) const {
  if (a.rows != a.cols) refuse("{} is {}; it must be square", name, dimensions(a.rows, a.cols));
}

void Checks::beside(bool from_left, const Named& other, Index order, const char* name) const {
  const Footprint& b = other.array;
  if ((from_left ? b.rows : b.cols) == order) return;
  refuse("{} is {}; it must have {} {}, like {}", other.name, dimensions(b.rows, b.cols), order,
         from_left ? "rows" : "columns", name);
}

void Checks::alike(const Named& other, const Named& like) const {
  const Footprint& a = other.array;
  const Footprint& b = like.array;
  if (a.rows == b.rows && a.cols == b.cols) return;
  refuse("{} is {}; it must be {}, like {}", other.name, dimensions(a.rows, a.cols),
         dimensions(b.rows, b.cols), like.name);
}

void Checks::options(const GemmOptions& options) const {
  const int depth = options.strassen_depth;
  if (depth < 0 || depth > max_strassen_depth) {
    refuse("strassen_depth is {}; it must be from 1 to {}, or 0 to let the library choose", depth,
           max_strassen_depth);
  }
  if (depth > 0 && options.algorithm != Algorithm::strassen) {
    refuse("strassen_depth is {}, but the algorithm is not strassen", depth);
  }
  if (options.threads < 0 || options.threads > max_threads) {
    refuse("threads is {}; it must be from 1 to {}, or 0 for the execution space's concurrency",
           options.threads, max_threads);
  }
  const Offload& offload = options.offload;
  if (offload.memory > 0 && offload.memory < least_offload_memory) {
    refuse("offload.memory is {} bytes; it must be at least {}, or 0 to let the library choose",
           offload.memory, least_offload_memory);
  }
  if (offload.devices.size() > GpuList::most) {
    refuse("offload.devices has {} entries; it may have at most {}", offload.devices.size(),
           GpuList::most);
  }
  for (const int device : offload.devices.numbers()) {
    if (device < 0) {
      refuse("offload.devices names GPU {}; they count from 0", device);
    }
  }
  if (offload.when != Offload::never && options.algorithm == Algorithm::portable) {
    refuse("the portable algorithm runs on the execution space, and cannot be offloaded");
  }
}

CheckedGemm check_gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                       const Footprint& b, const Footprint& c, const GemmOptions& options) {
  const Checks checks("gemm", options);
  return checks.gemm(trans_a, trans_b, a, b, c);
}

}  // namespace lockstep::detail
