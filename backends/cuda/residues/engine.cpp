#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "cuda/engines.hpp"
#include "cuda/residues/multiply.hpp"
#include "gpu/check.hpp"
#include "gpu/kernels.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu {
namespace {

/// Pinned memory for a few numbers. Each caller at work has its own, which is kept for the next.
class PinnedBufferPool {
 public:
  std::shared_ptr<void> borrow(int device) {
    const std::scoped_lock lock(mutex_);
    const auto idle = std::ranges::find(all_, 1, &std::shared_ptr<void>::use_count);
    return idle != all_.end() ? *idle : all_.emplace_back(allocate_pinned(device, 256));
  }

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> all_;
};

template <class T>
class ResidueEngine final : public residues::Engine<T> {
 public:
  using typename residues::Engine<T>::Surveys;

  explicit ResidueEngine(const api::Properties& card)
      : clusters_(card.multiProcessorCount / cuda::blocks_per_cluster),
        memory_bytes_(card.totalGlobalMem) {}

  [[nodiscard]] residues::EngineTraits traits() const override {
    // Sustained rates of an H100 SXM, which has 66 clusters.
    const double slowness = 66.0 / static_cast<double>(clusters_);
    return {.name = "cuda-residues",
            .line_granule = band_rows,
            .length_granule = slab_side,
            .tiles_at_once = clusters_,
            .usual_workspace = memory_bytes_ / 8,
            .costs = {.calls = 4e-6,
                      .tiles = 2.4e-8 * slowness,
                      .products = 1.3e-15 * slowness,
                      .writes = 1.5e-12 * slowness,
                      .far_bytes = 4.1e-13 * slowness},
            .survey_costs = {.calls = 2.8e-5,
                             .far_bytes = (sizeof(T) == 4 ? 4.3e-13 : 3.3e-13) * slowness}};
  }

  [[nodiscard]] std::size_t free_bytes(const Queue& queue) const override {
    return memory_of(queue.device).free;
  }

  [[nodiscard]] std::size_t survey_bytes(Index lines, Index length) const override {
    return gpu::survey_bytes(lines, length);
  }

  Surveys survey(const Queue& queue, const residues::Lines<T>& a, const residues::Lines<T>& b,
                 std::byte* scratch) const override {
    gpu::survey(queue, a, b, scratch);
    // A kernel delivers them, as a copy would queue behind other streams' large ones.
    const auto buffer = pinned_.borrow(queue.device);
    constexpr Index numbers = sizeof(Surveys) / sizeof(double);
    update<double>(queue,
                   {numbers, 1, Targets<double>::of(static_cast<double*>(buffer.get()), {1, 0}),
                    Sum<double>::of(reinterpret_cast<const double*>(scratch), {1, 0})});
    wait(queue);
    Surveys found;
    std::memcpy(static_cast<void*>(&found), buffer.get(), sizeof(found));
    return found;
  }

  void encode(const Queue& queue, const residues::Encoding<T>& job) const override {
    gpu::encode(queue, job);
  }

  void multiply(const Queue& queue, const residues::Multiplication& job) const override {
    cuda::multiply(queue, job, clusters_);
  }

  void rebuild(const Queue& queue, const residues::Rebuilding<T>& job) const override {
    gpu::rebuild(queue, job);
  }

 private:
  Index clusters_;
  std::size_t memory_bytes_;
  mutable PinnedBufferPool pinned_;
};

}  // namespace

template <class T>
std::unique_ptr<residues::Engine<T>> cuda::make_residue_engine(int device) {
  const api::Properties card = properties_of(device);
  const bool is_hopper = card.major == 9 && card.minor == 0;
  return is_hopper ? std::make_unique<ResidueEngine<T>>(card) : nullptr;
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<residues::Engine<T>> cuda::make_residue_engine<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
