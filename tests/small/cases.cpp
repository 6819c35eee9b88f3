#include "small/cases.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "small/verdicts.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"

namespace lockstep::test {
namespace {

/// Appends a stack to a buffer of `size` entries.
PlacedStack place_stack_of(Random& random, StackLayouts layouts, Index count, Index rows,
                           Index cols, Index& size) {
  std::array<Index, 3> extents{count, rows, cols};
  std::array<int, 3> order{2, 1, 0};
  if (layouts == StackLayouts::left) order = {0, 1, 2};
  if (layouts == StackLayouts::any) std::ranges::shuffle(order, random);
  std::array<Index, 3> steps{};
  Index step = 1;
  for (const int axis : order) {
    steps[axis] = step;
    step = step * std::max<Index>(extents[axis], 1) +
           (layouts == StackLayouts::any ? between(random, 0, 2) : 0);
  }
  const PlacedStack stack{size, count, rows, cols, {steps[0], steps[1], steps[2]}};
  size += step;
  return stack;
}

template <class Visit>
void for_each_place(const PlacedStack& stack, Index matrix, const Exact& own, const Visit& visit) {
  for (Index e = 0; e < own.rows * own.cols; ++e) {
    visit(stack.at(matrix, e % own.rows, e / own.rows), e);
  }
}

std::string describe(const SmallTrial& trial) {
  return perf::formatted("solver {}, letter {}, {}, {} x {}, {} sides, {} systems, layouts {}",
                         static_cast<int>(trial.call.solver), trial.call.letter,
                         trial.type.letter(), trial.shape.rows, trial.shape.cols, trial.shape.sides,
                         trial.count, static_cast<int>(trial.layouts));
}

}  // namespace

std::string fault_of(Random& random, const SmallTrial& trial,
                     const std::function<void(const PlacedSystems&)>& solve) {
  const Index count = trial.count;
  const Index first_kind = between(random, 0, matrix_kinds - 1);
  std::vector<SmallCase> cases;
  for (Index s = 0; s < count; ++s) {
    SmallShape shape = trial.shape;
    if (trial.sizes_differ && s > 0) {
      shape.rows = between(random, 0, shape.rows);
      shape.cols = trial.call.takes_rectangles() ? between(random, 0, shape.cols) : shape.rows;
    }
    // A few large systems are all worth checking in full.
    const auto kind =
        count < 4 ? MatrixKind::random : static_cast<MatrixKind>((first_kind + s) % matrix_kinds);
    cases.push_back(make_case(random, trial.call, trial.type, shape, kind));
  }

  PlacedSystems placed{};
  Index size = 0;
  for (int slot = 0; slot < slots; ++slot) {
    const Exact& largest = cases[0].before.numbers[slot];
    placed.numbers[slot] =
        place_stack_of(random, trial.layouts, count, largest.rows, largest.cols, size);
  }
  constexpr double filler = 77;
  perf::HostMatrix buffer(trial.type, size, 1);
  for (Index e = 0; e < size; ++e) buffer.set(e, 0, filler);
  size = 0;
  placed.ints =
      place_stack_of(random, trial.layouts, count, std::ssize(cases[0].before.ints), 1, size);
  placed.status = place_stack_of(random, trial.layouts, count, 1, 1, size);
  placed.sizes = place_stack_of(random, trial.layouts, count, 2, 1, size);
  perf::HostMatrix int_buffer({.single = true}, size, 1);
  int* const ints = reinterpret_cast<int*>(int_buffer.bytes().data());
  std::fill_n(ints, size, -7);
  for (Index s = 0; s < count; ++s) {
    ints[placed.sizes.at(s, 0, 0)] = static_cast<int>(cases[s].a.rows);
    ints[placed.sizes.at(s, 1, 0)] = static_cast<int>(cases[s].a.cols);
    for (int slot = 0; slot < slots; ++slot) {
      const Exact& own = cases[s].before.numbers[slot];
      for_each_place(placed.numbers[slot], s, own, [&](Index at, Index e) {
        buffer.set(at, 0, std::complex<double>(own.entries[e]));
      });
    }
  }

  const auto on_device = device().copy_of(buffer);
  const auto ints_on_device = device().copy_of(int_buffer);
  placed.buffer = on_device.get();
  placed.int_buffer = static_cast<int*>(ints_on_device.get());
  solve(placed);
  device().download(buffer, placed.buffer);
  device().download(int_buffer, placed.int_buffer);

  for (Index s = 0; s < count; ++s) {
    SmallSystem after = cases[s].before;
    for (int slot = 0; slot < slots; ++slot) {
      for_each_place(placed.numbers[slot], s, after.numbers[slot], [&](Index at, Index e) {
        after.numbers[slot].entries[e] = buffer.get(at, 0);
        buffer.set(at, 0, filler);
      });
    }
    for (Index i = 0; i < std::ssize(after.ints); ++i) {
      after.ints[i] = ints[placed.ints.at(s, i, 0)];
    }
    after.status = ints[placed.status.at(s, 0, 0)];
    if (const std::string fault = fault_of(cases[s], after); !fault.empty()) {
      return perf::formatted("{}: system {} of kind {}, {} x {}: {}", describe(trial), s,
                             static_cast<int>(cases[s].kind), cases[s].a.rows, cases[s].a.cols,
                             fault);
    }
  }
  for (Index e = 0; e < buffer.rows(); ++e) {
    if (buffer.get(e, 0) != filler) {
      return describe(trial) + ": something outside the matrices has changed";
    }
  }
  return "";
}

}  // namespace lockstep::test
