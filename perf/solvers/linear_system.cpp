#include "solvers/linear_system.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <fmt/core.h>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/factor/routines.hpp>

#include "gpu/runtime.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

namespace lu = detail::lu;

std::size_t room_for(const HostMatrix& matrix) {
  return detail::round_up(std::ssize(matrix.bytes()), detail::WorkspaceLease::alignment);
}

template <class T>
detail::Context<T> context_on(const Device& device, GemmOptions options, Workspace* workspace) {
  options.workspace = workspace;
  return tuned_context<T>(device.queue(), device.allocator(), options);
}

}  // namespace

LinearSystem::LinearSystem(const Device& device, HostMatrix& a, const HostMatrix& b, bool repeats)
    : device_(device),
      a_(a),
      b_(b),
      second_a_(repeats ? device.copy_of(a) : nullptr),
      b_at_(room_for(a)),
      x_at_(b_at_ + room_for(b)),
      pivots_at_(x_at_ + room_for(b)),
      memory_(&for_matrices_, device.queue(), device.allocator(),
              pivots_at_ + (a.rows() + 1) * sizeof(int)) {
  reset();
}

double LinearSystem::bytes(ScalarType type, double n, double sides, bool is_mixed) {
  return static_cast<double>(type.bytes()) * n * ((is_mixed ? 2.1 : 1) * n + 4 * sides);
}

void LinearSystem::copy_in(std::size_t offset, const void* from, std::size_t bytes) const {
  std::byte* const to = memory_.data() + offset;
  if (device_.queue().kind == detail::Queue::Kind::gpu) {
    return detail::gpu::copy(device_.queue(), to, from, {bytes});
  }
  constexpr std::size_t stretch = std::size_t{1} << 20;
#pragma omp parallel for schedule(static) if (bytes > stretch)
  for (std::size_t first = 0; first < bytes; first += stretch) {
    std::memcpy(to + first, static_cast<const std::byte*>(from) + first,
                std::min(stretch, bytes - first));
  }
}

void LinearSystem::reset() {
  copy_in(0, second_a_ ? second_a_.get() : a_.bytes().data(), a_.bytes().size());
  copy_in(b_at_, b_.bytes().data(), b_.bytes().size());
  copy_in(x_at_, b_.bytes().data(), b_.bytes().size());
  device_.wait();
}

void LinearSystem::factor(const GemmOptions& options) {
  a_.type().visit([&]<class Number>(Number) {
    using T = detail::EngineScalarOf<Number>;
    lu::getrf(context_on<T>(device_, options, &for_library_), at<T>(0, a_),
              {pivots(), a_.rows(), 1, {1, 0}});
  });
}

void LinearSystem::solve_factored() {
  a_.type().visit([&]<class Number>(Number) {
    using T = detail::EngineScalarOf<Number>;
    lu::getrs(context_on<T>(device_, {}, &for_library_), "N", at<const T>(0, a_),
              {pivots(), a_.rows(), 1, {1, 0}}, at<T>(x_at_, b_));
  });
  device_.wait();
}

Refinement LinearSystem::solve(bool is_mixed) {
  if (is_mixed) return solve_mixed();
  factor({});
  solve_factored();
  return {};
}

Refinement LinearSystem::solve_mixed() {
  const auto refine = [&]<class T>(T) {
    const lu::MixedContexts<T> context{context_on<T>(device_, {}, &for_library_),
                                       context_on<lu::SingleOf<T>>(device_, {}, nullptr),
                                       context_on<double>(device_, {}, nullptr)};
    return lu::gesv_mixed(context, at<const T>(0, a_), at<const T>(b_at_, b_), at<T>(x_at_, b_));
  };
  if (a_.type().single) throw std::logic_error("a mixed solve needs double precision");
  const Refinement refinement =
      a_.type().complex ? refine(detail::Complex<double>(0)) : refine(0.0);
  device_.wait();
  return refinement;
}

HostMatrix LinearSystem::solution() const {
  HostMatrix x(b_.type(), b_.rows(), b_.cols());
  const std::byte* const found = memory_.data() + x_at_;
  if (device_.queue().kind == detail::Queue::Kind::gpu) {
    device_.download(x, found);
  } else {
    std::copy_n(found, x.bytes().size(), x.bytes().begin());
  }
  return x;
}

std::string_view LinearSystem::engine() const {
  return a_.type().visit([&]<class Number>(Number) {
    return detail::best_backend<detail::EngineScalarOf<Number>>(device_.queue()).traits.name;
  });
}

std::string account_of(const Refinement& refinement) {
  if (refinement.fell_back) return "FP32 factors did not suffice, so FP64 ones were made";
  return fmt::format("FP32 factors and {} of refinement", counted(refinement.steps, "step"));
}

}  // namespace lockstep::perf
