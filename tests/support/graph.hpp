#pragma once

#include <doctest/doctest.h>

#include <functional>

#include <lockstep/core/detail/kokkos.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define LOCKSTEP_RUNTIME(name) cuda##name
#define LOCKSTEP_STREAM(space) (space).cuda_stream()
#elif defined(KOKKOS_ENABLE_HIP)
#define LOCKSTEP_RUNTIME(name) hip##name
#define LOCKSTEP_STREAM(space) (space).hip_stream()
#endif

namespace lockstep::test {

/// What `work` queues on a GPU's instance, captured in the strictest mode.
class Graph {
  using Space = Kokkos::DefaultExecutionSpace;

 public:
#if defined(LOCKSTEP_RUNTIME)
  Graph(const Space& space, const std::function<void()>& work) {
    LOCKSTEP_RUNTIME(Graph_t) graph = nullptr;
    require(LOCKSTEP_RUNTIME(StreamBeginCapture)(LOCKSTEP_STREAM(space),
                                                 LOCKSTEP_RUNTIME(StreamCaptureModeGlobal)));
    CHECK_NOTHROW(work());  // unwinding would free Views in the middle of the capture
    require(LOCKSTEP_RUNTIME(StreamEndCapture)(LOCKSTEP_STREAM(space), &graph));
    require(LOCKSTEP_RUNTIME(GraphInstantiateWithFlags)(&executable_, graph, 0));
    require(LOCKSTEP_RUNTIME(GraphDestroy)(graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { static_cast<void>(LOCKSTEP_RUNTIME(GraphExecDestroy)(executable_)); }

  /// Calls body(space) on a stream that does not wait for the legacy stream.
  static void on_non_blocking_stream(const std::function<void(const Space&)>& body) {
    LOCKSTEP_RUNTIME(Stream_t) stream = nullptr;
    require(LOCKSTEP_RUNTIME(StreamCreateWithFlags)(&stream, LOCKSTEP_RUNTIME(StreamNonBlocking)));
    body(Space(stream));
    require(LOCKSTEP_RUNTIME(StreamDestroy)(stream));
  }

  void launch(const Space& space) const {
    require(LOCKSTEP_RUNTIME(GraphLaunch)(executable_, LOCKSTEP_STREAM(space)));
  }

 private:
  static void require(LOCKSTEP_RUNTIME(Error_t) status) {
    REQUIRE(status == LOCKSTEP_RUNTIME(Success));
  }

  LOCKSTEP_RUNTIME(GraphExec_t) executable_ = nullptr;
#else
  // So that the tests are compiled and checked on machines that skip them.
  Graph(const Space& /*space*/, const std::function<void()>& /*work*/) { FAIL("it needs a GPU"); }
  static void on_non_blocking_stream(const std::function<void(const Space&)>& body) { body({}); }
  static void launch(const Space& /*space*/) {}
#endif
};

}  // namespace lockstep::test
