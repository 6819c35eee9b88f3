#pragma once

#include "devices/spaces.hpp"
#include "support/environment.hpp"

namespace lockstep::test {

using detail::Index;
using perf::HostSpan;
using perf::new_instance;
using perf::to_vector;
using perf::to_view;

/// Calls body(space) with the execution space that this run of the tests is for.
template <class Body>
void on_test_space(const Body& body) {
  perf::on_space(on_gpu(), body);
}

}  // namespace lockstep::test
