#pragma once

// The one place where algorithms find a back end. It is defined in src/registry.

#include <span>
#include <string>

#include <lockstep/dense/detail/contract/context.hpp>

namespace lockstep::detail {

/// The tuned back ends that can run on the queue, fastest first. There may be none. They last as
/// long as the process, and the first call reads the processor's profile.
template <class T>
std::span<const Backend<T>> backends(const Queue& queue);

/// For a queue that has none. The text lasts as long as the process.
const char* why_no_backend(const Queue& queue);

/// The fastest of them, for a caller that has no portable kernels: a self-test then compares with
/// the CPU's engine. Throws Error if none may be used.
template <class T>
const Backend<T>& best_backend(const Queue& queue);

/// On that back end.
template <class T>
Context<T> tuned_context(const Queue& queue, const Allocator& allocator,
                         const GemmOptions& options = {}) {
  return {best_backend<T>(queue), queue, allocator, options};
}

/// The model, which names its profile.
std::string processor_of(const Queue& queue);

}  // namespace lockstep::detail
