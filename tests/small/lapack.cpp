#include "small/lapack.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "support/shared_library.hpp"

namespace lockstep::test::lapack {
namespace {

const perf::SharedLibrary& library() {
  static const perf::SharedLibrary lapack("liblapack.so.3");
  return lapack;
}

/// A column-major matrix of doubles, with room for at least so many rows.
struct Fortran {
  int rows;
  int cols;
  int pitch;
  std::vector<double> entries = std::vector<double>(static_cast<std::size_t>(pitch) * cols + 1);

  static Fortran of(const Exact& a, Index least_rows = 1) {
    Fortran copy{static_cast<int>(a.rows), static_cast<int>(a.cols),
                 static_cast<int>(std::max({a.rows, least_rows, Index{1}}))};
    for (Index e = 0; e < a.rows * a.cols; ++e) {
      copy.entries[e % a.rows + e / a.rows * copy.pitch] = static_cast<double>(a.entries[e].real());
    }
    return copy;
  }

  [[nodiscard]] Exact exact(Index height) const {
    Exact copy{height, cols, 0};
    for (Index e = 0; e < height * cols; ++e) {
      copy.entries[e] = entries[e % height + e / height * pitch];
    }
    return copy;
  }
};

/// Appends the workspace, INFO and the lengths of two letters.
template <class... Arguments>
bool call(const char* name, const Fortran& a, Arguments... arguments) {
  using Routine = void(Arguments..., double*, const int*, int*, std::size_t, std::size_t);
  const int room = 64 * (a.rows + a.cols + 8);
  std::vector<double> work(room);
  int info = -1;
  if (is_installed()) library().find<Routine>(name)(arguments..., work.data(), &room, &info, 1, 1);
  return info == 0;
}

}  // namespace

bool is_installed() { return library().loaded(); }

std::optional<Exact> eigenvalues(const Exact& a) {
  Fortran x = Fortran::of(a);
  Fortran w{x.rows, 1, x.pitch};
  if (!call("dsyev_", x, "N", "L", &x.rows, x.entries.data(), &x.pitch, w.entries.data())) {
    return {};
  }
  return w.exact(a.rows);
}

std::optional<Exact> singular_values(const Exact& a) {
  Fortran x = Fortran::of(a);
  Fortran s{x.rows, 1, x.pitch};
  double* const none = nullptr;
  if (!call("dgesvd_", x, "N", "N", &x.rows, &x.cols, x.entries.data(), &x.pitch, s.entries.data(),
            none, &x.pitch, none, &x.pitch)) {
    return {};
  }
  return s.exact(std::min(a.rows, a.cols));
}

std::optional<Exact> geqrf(const Exact& a) {
  Fortran x = Fortran::of(a);
  std::vector<double> tau(a.cols + 1);
  if (!call("dgeqrf_", x, &x.rows, &x.cols, x.entries.data(), &x.pitch, tau.data())) return {};
  return x.exact(a.rows);
}

std::optional<Exact> shortest_fit(const Exact& a, const Exact& b, double tolerance) {
  Fortran x = Fortran::of(a);
  Fortran sides = Fortran::of(b, a.cols);
  std::vector<int> columns(a.cols + 1);
  int rank = 0;
  if (!call("dgelsy_", x, &x.rows, &x.cols, &sides.cols, x.entries.data(), &x.pitch,
            sides.entries.data(), &sides.pitch, columns.data(), &tolerance, &rank)) {
    return {};
  }
  return sides.exact(a.cols);
}

}  // namespace lockstep::test::lapack
