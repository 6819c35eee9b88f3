#pragma once

// An engine that has never run on its hardware proves itself there before it is given real work.

#include <mutex>

#include <lockstep/dense/detail/contract/engine.hpp>

namespace lockstep::detail {

struct SelfTest {
  std::once_flag has_run;
  bool passed = false;
};

template <class T>
struct EngineOnQueue {
  const Engine<T>& engine;
  Queue queue;
};

/// Whether every route of the candidate gives the reference's results on a few small products. The
/// first call finds that out, and waits for both queues. The candidate's traits hold a SelfTest.
template <class T>
bool passes_self_test(const EngineOnQueue<T>& candidate, const EngineOnQueue<T>& reference);

}  // namespace lockstep::detail
