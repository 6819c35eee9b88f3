#include "ranks/random_grid_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "support/host.hpp"
#include "workloads/time_variants.hpp"

namespace lockstep::perf {
namespace {

/// The mixer of SplitMix64.
std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

double random_entry(int seed, Index i, Index j) {
  const std::uint64_t bits = mixed(mixed(j * 16 + seed) + i * 0x9e3779b97f4a7c15);
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

/// NaN if there is one.
double norm_of(const std::vector<long double>& values) {
  Verdict largest;
  for (const long double value : values) largest.add(std::abs(static_cast<double>(value)), true);
  return largest.error;
}

}  // namespace

RandomGridMatrix::RandomGridMatrix(const Device& device, const mpi::Grid& grid,
                                   const mpi::Layout& layout, int seed)
    : device_(device),
      grid_(grid),
      layout_(layout),
      seed_(seed),
      rows_(grid.local_rows(layout)),
      cols_(grid.local_cols(layout)),
      host_({}, std::max<Index>(std::ssize(rows_), 1), std::max<Index>(std::ssize(cols_), 1)),
      mirror_(device.mirror(host_)) {
  for (Index i = 0; i < std::ssize(rows_); ++i) rows_[i] = grid.global_row(layout, i);
  for (Index j = 0; j < std::ssize(cols_); ++j) cols_[j] = grid.global_col(layout, j);
  reset();
}

void RandomGridMatrix::reset() {
#pragma omp parallel for num_threads(host_threads())
  for (Index j = 0; j < std::ssize(cols_); ++j) {
    double* const column = reinterpret_cast<double*>(host_.bytes().data()) + j * host_.rows();
    for (Index i = 0; i < std::ssize(rows_); ++i) {
      column[i] = random_entry(seed_, rows_[i], cols_[j]);
    }
  }
  device_.upload(mirror_.get(), host_);
}

void RandomGridMatrix::spoil() { perf::spoil(device_, host_, mirror_.get()); }

inspect::GridMatrix RandomGridMatrix::on_device() const {
  return {layout_, {static_cast<double*>(mirror_.get()), host_.rows(), host_.cols()}};
}

RandomGridMatrix::Column RandomGridMatrix::times(const Column& x) {
  constexpr Index band = 512;
  device_.download(host_, mirror_.get());
  const auto* const entries = reinterpret_cast<const double*>(host_.bytes().data());
  Column y{std::vector<long double>(layout_.rows), std::vector<long double>(layout_.rows)};
#pragma omp parallel for num_threads(host_threads())
  for (Index top = 0; top < std::ssize(rows_); top += band) {
    for (Index left = 0; left < std::ssize(cols_); left += 16) {
      for (Index i = top; i < std::min(top + band, std::ssize(rows_)); ++i) {
        long double value = 0;
        long double size = 0;
        for (Index j = left; j < std::min(left + 16, std::ssize(cols_)); ++j) {
          value += entries[i + j * host_.rows()] * x.values[cols_[j]];
          size += std::abs(entries[i + j * host_.rows()]) * x.sizes[cols_[j]];
        }
        y.values[rows_[i]] += value;
        y.sizes[rows_[i]] += size;
      }
    }
  }
  for (std::vector<long double>* part : {&y.values, &y.sizes}) {
    MPI_Allreduce(MPI_IN_PLACE, part->data(), static_cast<int>(part->size()), MPI_LONG_DOUBLE,
                  MPI_SUM, communicator_of(grid_));
  }
  return y;
}

Verdict check_product(RandomGridMatrix& a, RandomGridMatrix& b, RandomGridMatrix& c) {
  RandomGridMatrix::Column x{std::vector<long double>(c.layout().cols)};
  for (Index j = 0; j < c.layout().cols; ++j) x.values[j] = random_entry(0, j, 0) < 0 ? -1 : 1;
  const RandomGridMatrix::Column expected = a.times(b.times(x));
  const RandomGridMatrix::Column found = c.times(x);
  const double bound = static_cast<double>(a.layout().cols + 3) * ScalarType().unit_roundoff();
  Verdict verdict;
  for (std::size_t i = 0; i < found.values.size(); ++i) {
    const auto error =
        static_cast<double>(std::abs(found.values[i] - expected.values[i]) / expected.sizes[i]);
    verdict.add(error, error <= bound);
  }
  return verdict;
}

Residual residual_of(RandomGridMatrix& a, RandomGridMatrix& b) {
  const RandomGridMatrix::Column x{b.times({{1}}).values};
  a.reset();
  b.reset();
  const std::vector<long double> sides = b.times({{1}}).values;
  RandomGridMatrix::Column left = a.times(x);
  for (std::size_t i = 0; i < sides.size(); ++i) left.values[i] -= sides[i];
  return Residual::of(norm_of(left.values), norm_of(left.sizes), norm_of(x.values), norm_of(sides),
                      std::ssize(sides), {});
}

}  // namespace lockstep::perf
