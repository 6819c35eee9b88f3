#include "support/batches.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "support/environment.hpp"
#include "support/problems.hpp"

namespace lockstep::test {
namespace {

/// Gives the stack its place at the end of a buffer of `size` entries, and adds to that.
void place_stack(Random& random, StackLayouts layouts, bool shared, PlacedStack& stack,
                 Index& size) {
  const auto slack = [&] {
    return layouts == StackLayouts::any && between(random, 0, 2) == 0 ? between(random, 1, 2) : 0;
  };
  const std::array extents{shared ? 1 : stack.count, stack.rows, stack.cols};
  std::array order{0, 1, 2};
  if (layouts == StackLayouts::right) std::ranges::reverse(order);
  if (layouts == StackLayouts::any) std::ranges::shuffle(order, random);

  std::array<Index, 3> steps{};
  Index step = 1;
  for (const int axis : order) {
    steps[axis] = step + slack();
    step = steps[axis] * std::max<Index>(extents[axis], 1);
  }
  stack.offset = detail::round_up(size, 4) + slack();
  stack.steps = {shared ? 0 : steps[0], steps[1], steps[2]};
  const bool empty = stack.count * stack.rows * stack.cols == 0;
  size = 1 + (empty ? stack.offset : stack.at(stack.count - 1, stack.rows - 1, stack.cols - 1));
}

void for_each_entry(const PlacedStack& stack, const std::function<void(Index at)>& visit) {
  for (Index matrix = 0; matrix < stack.count; ++matrix) {
    for (Index i = 0; i < stack.rows; ++i) {
      for (Index j = 0; j < stack.cols; ++j) visit(stack.at(matrix, i, j));
    }
  }
}

struct SizedEntry {
  std::complex<double> value;
  double size;
};

/// op(A) by rows, or op(B) by columns.
std::vector<SizedEntry> lines_in(const perf::HostMatrix& buffer, const PlacedStack& stack,
                                 Index matrix, bool by_rows, bool conjugate) {
  std::vector<SizedEntry> lines;
  lines.reserve(stack.rows * stack.cols);
  for (Index x = 0; x < (by_rows ? stack.rows : stack.cols); ++x) {
    for (Index k = 0; k < (by_rows ? stack.cols : stack.rows); ++k) {
      const auto value = buffer.get(by_rows ? stack.at(matrix, x, k) : stack.at(matrix, k, x), 0);
      lines.push_back({conjugate ? std::conj(value) : value, std::sqrt(std::norm(value))});
    }
  }
  return lines;
}

}  // namespace

BatchedProblem random_batch(Random& random, perf::ScalarType type, detail::batched::Extents extents,
                            StackLayouts layouts, std::string ops) {
  const auto [count, m, n, k] = extents;
  while (ops.size() < 2) ops += "NTC"[between(random, 0, 2)];
  std::array stacks{PlacedStack{0, count, ops[0] == 'N' ? m : k, ops[0] == 'N' ? k : m, {}},
                    PlacedStack{0, count, ops[1] == 'N' ? k : n, ops[1] == 'N' ? n : k, {}},
                    PlacedStack{0, count, m, n, {}}};
  Index size = 0;
  const Index first = between(random, 0, 2);
  for (Index turn = 0; turn < 3; ++turn) {
    const Index which = (first + turn) % 3;
    place_stack(random, layouts, which < 2 && between(random, 0, 3) == 0, stacks[which], size);
  }

  const auto weight = [&](Index kind) -> std::complex<double> {
    const auto any = random_scalar<std::complex<float>>(random);  // exact in every type
    if (kind < 2) return static_cast<double>(kind);
    return {any.real(), type.complex ? any.imag() : 0};
  };
  const auto alpha = weight(between(random, 0, 11) == 0 ? 0 : between(random, 1, 2));
  const auto beta = weight(between(random, 0, 2));
  BatchedProblem problem{{type, size, 1}, stacks[0], stacks[1], stacks[2],
                         {ops[0]},        {ops[1]},  alpha,     beta};
  std::ranges::fill(problem.buffer.bytes(), std::byte{0xFF});
  for (int which = 0; which < 3; ++which) {
    if ((which < 2 ? alpha : beta) == 0.0) continue;
    for_each_entry(stacks[which], [&](Index at) {
      problem.buffer.set(at, 0, random_scalar<std::complex<double>>(random));
    });
  }
  return problem;
}

perf::HostMatrix BatchedProblem::solve(const std::function<void(void*)>& run) const {
  perf::HostMatrix result = buffer;
  const auto bytes = result.bytes();
  const auto memory = on_gpu() ? device().copy_of(result) : guarded_memory(bytes.size());
  if (!on_gpu()) std::memcpy(memory.get(), bytes.data(), bytes.size());
  run(memory.get());
  if (!on_gpu()) std::memcpy(bytes.data(), memory.get(), bytes.size());
  device().download(result, memory.get());
  return result;
}

std::string BatchedProblem::fault(perf::HostMatrix result) const {
  using LongComplex = std::complex<long double>;
  const perf::ScalarType type = buffer.type();
  const double unit = type.unit_roundoff() * (type.complex ? 3 : 1);
  const Index depth = alpha == 0.0 ? 0 : trans_a == "N" ? a.cols : a.rows;

  for (Index matrix = 0; matrix < c.count; ++matrix) {
    const auto rows = lines_in(buffer, a, matrix, trans_a == "N", trans_a == "C");
    const auto cols = lines_in(buffer, b, matrix, trans_b != "N", trans_b == "C");
    for (Index entry = 0; entry < c.rows * c.cols; ++entry) {
      const Index i = entry % c.rows;
      const Index j = entry / c.rows;
      LongComplex sum = 0;
      double products = 0;
      for (Index k = 0; k < depth; ++k) {
        sum += LongComplex(rows[i * depth + k].value) * LongComplex(cols[j * depth + k].value);
        products += rows[i * depth + k].size * cols[j * depth + k].size;
      }
      const Index at = c.at(matrix, i, j);
      const LongComplex kept =
          beta == 0.0 ? LongComplex() : LongComplex(beta) * LongComplex(buffer.get(at, 0));
      const LongComplex expected = LongComplex(alpha) * sum + kept;
      const double sizes = std::abs(alpha) * products + std::abs(std::complex<double>(kept));
      const double bound = unit * static_cast<double>(depth + 3) * sizes;
      if (!(std::abs(std::complex<double>(LongComplex(result.get(at, 0)) - expected)) <= bound)) {
        std::ostringstream text;
        text << "C(" << matrix << ", " << i << ", " << j << ") of " << c.count << " x " << c.rows
             << " x " << c.cols << ", k = " << depth << ", " << trans_a << trans_b << ", is "
             << result.get(at, 0) << " and should be " << expected << " within " << bound;
        return text.str();
      }
      std::memcpy(&result.bytes()[at * type.bytes()], &buffer.bytes()[at * type.bytes()],
                  type.bytes());
    }
  }
  const bool rest_is_kept =
      std::memcmp(result.bytes().data(), buffer.bytes().data(), buffer.bytes().size()) == 0;
  return rest_is_kept ? "" : "memory outside C was written";
}

std::shared_ptr<void> guarded_memory(std::size_t bytes) {
  const Index page = sysconf(_SC_PAGESIZE);
  const Index usable = detail::round_up(static_cast<Index>(bytes), page);
  auto* const pages = static_cast<char*>(mmap(nullptr, usable + page, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  if (pages == MAP_FAILED || mprotect(pages + usable, page, PROT_NONE) != 0) {
    throw std::runtime_error("cannot map memory");
  }
  return {pages + usable - bytes, [=](void*) { munmap(pages, usable + page); }};
}

}  // namespace lockstep::test
