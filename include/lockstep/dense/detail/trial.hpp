#pragma once

// An engine that has never run on its hardware proves itself there before it is given real work.

#include <mutex>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail {

struct Trial {
  std::once_flag held;
  bool passed = false;
};

template <class T>
struct EngineOnQueue {
  const Engine<T>& engine;
  Queue queue;
};

/// Whether every route of the candidate gives the witness's results on a few small products. The
/// first call finds that out, and waits for both queues. The candidate's traits must hold a Trial.
template <class T>
bool passes_trial(const EngineOnQueue<T>& candidate, const EngineOnQueue<T>& witness);

}  // namespace lockstep::detail
