#include "cuda/engines.hpp"
#include "cuda/residues/multiply.hpp"
#include "gpu/check.hpp"
#include "gpu/kernels.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::gpu {
namespace {

template <class T>
class ResidueEngine final : public residues::Engine<T> {
 public:
  ResidueEngine(int device, cuda::IntegerProduct product)
      : by_warps_(product == cuda::IntegerProduct::by_warps),
        multiprocessors_(attribute(cudaDevAttrMultiProcessorCount, device)),
        memory_bytes_(properties_of(device).totalGlobalMem),
        least_native_cost_(least_native_cost(device, multiprocessors_)) {}

  [[nodiscard]] residues::EngineTraits traits() const override {
    // As measured on an H100 SXM.
    const double slowness = 132.0 / multiprocessors_;
    return {.name = "cuda-residues",
            .line_granule = band_rows,
            .length_granule = slab_side,
            .tile_bits = 7,
            .tiles_at_once = multiprocessors_ / 2,
            .usual_workspace = memory_bytes_ / 8,
            .costs = {.calls = 4e-6,
                      .tiles = (by_warps_ ? 5e-8 : 2.4e-8) * slowness,
                      .products = (by_warps_ ? 2.1e-15 : 1.22e-15) * slowness,
                      .writes = 5.5e-12 * slowness,
                      .far_bytes = 3.6e-13 * slowness},
            .survey_costs = {.calls = 6e-5,
                             .far_bytes = (sizeof(T) == 4 ? 4.3e-13 : 3.5e-13) * slowness},
            .least_native_cost = least_native_cost_};
  }

  [[nodiscard]] std::size_t free_bytes(const Queue& queue) const override {
    const OutsideCapture outside;
    return memory_of(queue.device).free;
  }

  [[nodiscard]] std::size_t survey_bytes(Index lines, Index length) const override {
    return gpu::survey_bytes(lines, length);
  }

  void run(const Queue& queue, residues::Step step, const residues::Call<T>& call) const override {
    run_step(queue, step, call);
  }

  void survey(const Queue& queue, const residues::Call<T>& call,
              std::byte* scratch) const override {
    gpu::survey(queue, call, scratch);
  }

  void encode_sizes(const Queue& queue, const residues::Encoding<T>& job) const override {
    gpu::encode_sizes(queue, job);
  }

  void certify(const Queue& queue, const residues::Certification& job) const override {
    gpu::certify(queue, job);
  }

  /// By a kernel, as a fill could queue behind other streams' large copies.
  void clear(const Queue& queue, bool* marks, Index count) const override {
    update<float>(queue, {ceil_div(count, sizeof(float)), 1,
                          Targets<float>::of(reinterpret_cast<float*>(marks), {1, 0})});
  }

  void encode(const Queue& queue, const residues::Encoding<T>& job) const override {
    gpu::encode(queue, job);
  }

  void multiply(const Queue& queue, const residues::Multiplication& job) const override {
    (by_warps_ ? cuda::multiply_by_warps : cuda::multiply_by_warp_groups)(queue, job,
                                                                          multiprocessors_);
  }

  void rebuild(const Queue& queue, const residues::Rebuilding<T>& job) const override {
    gpu::rebuild(queue, job);
  }

  [[nodiscard]] residues::Decision fetch(const Queue& queue,
                                         const residues::Decision* decision) const override {
    residues::Decision found;
    copy(queue, &found, decision, {sizeof(found)});
    wait(queue);
    return found;
  }

 private:
  /// The native engine's built-in costs are a Hopper card's, and flatter one with few FP64 units.
  static double least_native_cost(int device, int multiprocessors) {
    const int floats_per_double = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    if (residues::is_single<T> || floats_per_double <= 2) return 0;
    constexpr double floats_per_second = 128 * 3e9;  // of a multiprocessor, at the most
    return parts_of<T> * parts_of<T> * floats_per_double / (floats_per_second * multiprocessors);
  }

  bool by_warps_;
  int multiprocessors_;
  std::size_t memory_bytes_;
  double least_native_cost_;
};

}  // namespace

template <class T>
std::unique_ptr<residues::Engine<T>> cuda::make_residue_engine(int device, IntegerProduct product) {
  return std::make_unique<ResidueEngine<T>>(device, product);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<residues::Engine<T>> cuda::make_residue_engine<T>(int, IntegerProduct);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
