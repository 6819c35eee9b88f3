#include "solvers/linear_system.hpp"

#include "support/text.hpp"

namespace lockstep::perf {

LinearSystem::LinearSystem(const Device& device, HostMatrix& a, const HostMatrix& b, bool repeats)
    : device_(device),
      a_(a),
      b_(b),
      second_a_(repeats ? device.copy_of(a) : nullptr),
      memory_{device.processor().allocate(a.bytes().size()),
              device.processor().allocate(b.bytes().size()),
              device.processor().allocate(b.bytes().size()),
              device.processor().allocate((a.rows() + 1) * sizeof(int))},
      system_{a.type(),
              a.rows(),
              b.cols(),
              memory_[0].get(),
              memory_[1].get(),
              memory_[2].get(),
              static_cast<int*>(memory_[3].get())} {
  reset();
}

double LinearSystem::bytes(ScalarType type, double n, double sides, bool is_mixed) {
  return static_cast<double>(type.bytes()) * n * ((is_mixed ? 2.1 : 1) * n + 4 * sides);
}

void LinearSystem::reset() {
  device_.copy(system_.a, second_a_ ? second_a_.get() : a_.bytes().data(), a_.bytes().size());
  device_.copy(memory_[1].get(), b_.bytes().data(), b_.bytes().size());
  device_.copy(system_.x, b_.bytes().data(), b_.bytes().size());
}

void LinearSystem::factor(GemmOptions options) {
  options.workspace = &for_library_;
  inspect::getrf(device_.processor(), system_, options);
}

void LinearSystem::solve_factored() {
  inspect::getrs(device_.processor(), system_, {.workspace = &for_library_});
  device_.wait();
}

Refinement LinearSystem::solve(bool is_mixed) {
  if (!is_mixed) {
    factor({});
    solve_factored();
    return {};
  }
  const Refinement refinement =
      inspect::gesv_mixed(device_.processor(), system_, {.workspace = &for_library_});
  device_.wait();
  return refinement;
}

HostMatrix LinearSystem::solution() const {
  HostMatrix x(b_.type(), b_.rows(), b_.cols());
  device_.copy(x.bytes().data(), system_.x, x.bytes().size());
  return x;
}

std::string_view LinearSystem::engine() const {
  return inspect::engine_name(device_.processor(), a_.type());
}

std::string account_of(const Refinement& refinement) {
  if (refinement.fell_back) return "FP32 factors did not suffice, so FP64 ones were made";
  return formatted("FP32 factors and {} of refinement", counted(refinement.steps, "step"));
}

}  // namespace lockstep::perf
