#pragma once

#include <vector>

#include <lockstep/ode/integrate.hpp>

#include "support/spaces.hpp"

#if defined(__NVCC__)
#pragma nv_diag_suppress 177  // for the forms of a functor that are only asked for
#endif

namespace lockstep::test::ode {

/// The unknowns and records of some cells, with copies on the host.
template <class Space, class T = double>
class Cells {
 public:
  Kokkos::View<T**, Space> y;
  perf::Array<OdeRecord, Space> records;

  template <class Start>
  Cells(const Space& space, int count, int unknowns, const Start& start_of)
      : y("y", count, unknowns),
        records("records", count),
        space_(space),
        host_(Kokkos::create_mirror(y)) {
    for (int cell = 0; cell < count; ++cell) {
      for (int i = 0; i < unknowns; ++i) host_(cell, i) = static_cast<T>(start_of(cell, i));
    }
    Kokkos::deep_copy(y, host_);
  }

  void fetch() {
    Kokkos::deep_copy(host_, y);
    host_records_ = to_vector(space_, records);
  }

  [[nodiscard]] double operator()(int cell, int i) const { return host_(cell, i); }
  [[nodiscard]] const OdeRecord& record(int cell) const { return host_records_[cell]; }

 private:
  Space space_;
  decltype(Kokkos::create_mirror(Kokkos::View<T**, Space>())) host_;
  std::vector<OdeRecord> host_records_;
};

}  // namespace lockstep::test::ode
