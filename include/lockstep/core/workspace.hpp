#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace lockstep {

namespace detail {
class WorkspaceLease;
}

/// Temporary memory that the caller owns. It starts empty, grows to what a call needs and is then
/// reused. It serves one thread and one execution-space instance at a time: fence that instance
/// before passing it to another. Destroy it before Kokkos::finalize.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&&) noexcept = default;
  Workspace& operator=(Workspace&&) noexcept = default;
  ~Workspace() = default;

  /// How much memory it holds now.
  [[nodiscard]] std::size_t bytes() const noexcept { return memory_ ? bytes_ : 0; }

 private:
  friend class detail::WorkspaceLease;

  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
  std::string_view memory_space_;
  int device_ = 0;
};

}  // namespace lockstep
