#include "cuda/engines.hpp"
#include "cuda/lu/kernels.hpp"
#include "gpu/check.hpp"
#include "gpu/lu_engine.hpp"

namespace lockstep::detail::gpu {
namespace {

template <class T>
class CudaLuEngine final : public LuEngine<T> {
  using Plain = LuEngine<T>;

 public:
  explicit CudaLuEngine(int device)
      : Plain(device), multiprocessors_(attribute(cudaDevAttrMultiProcessorCount, device)) {
    if (attribute(cudaDevAttrCooperativeLaunch, device) != 0) {
      tallest_leaf_ = lesser(multiprocessors_, cuda::most_leaf_blocks) * cuda::leaf_threads;
    }
  }

  [[nodiscard]] lu::Widths widths(const Queue& /*queue*/) const override {
    // Residues pay from smaller products in single precision, so its spans are shorter.
    constexpr Index panel = sizeof(T) == 4 ? 128 : 256;
    return {cuda::leaf_row_bytes / sizeof(T), panel, 16 * panel};
  }

  [[nodiscard]] Index most_order(Index cols) const override {
    return cols <= cuda::most_vectors_solved ? cuda::longest_vector : cuda::tile_order<T>;
  }

  [[nodiscard]] std::size_t scratch_bytes(const Footprint& a) const override {
    return plain_at + Plain::scratch_bytes(a);
  }

  void factor(const Queue& queue, const lu::Leaf<T>& leaf, std::byte* scratch) const override {
    if (leaf.row == 0) fill(queue, scratch, cuda::mailbox_bytes, std::byte{0});
    if (leaf.height() > tallest_leaf_) return Plain::factor(queue, leaf, scratch + plain_at);
    cuda::factor_leaf(queue, leaf, scratch);
    if (leaf.width < leaf.panel.cols) swap(queue, leaf.swaps_beside(), scratch);
  }

  void swap(const Queue& queue, const lu::Swaps<T>& swaps, std::byte* scratch) const override {
    // Along rows, a thread for each column wastes nothing, once there are enough to hide the waits.
    const bool is_along_rows = swaps.a.strides.col == 1 && swaps.count() >= 8192;
    if (is_along_rows) return Plain::swap(queue, swaps, scratch);
    cuda::swap_rows(queue, swaps, multiprocessors_, scratch + moves_at);
  }

  void solve(const Queue& queue, const lu::Substitution<T>& substitution,
             std::byte* scratch) const override {
    if (substitution.b.rows <= cuda::tile_order<T>) {
      return cuda::solve_tile(queue, substitution);
    }
    cuda::solve_vectors(queue, substitution, scratch + vectors_at);
  }

 private:
  // In the scratch, after the mailboxes.
  static constexpr std::size_t moves_at = cuda::mailbox_bytes;
  static constexpr std::size_t vectors_at = moves_at + cuda::move_bytes;
  static constexpr std::size_t plain_at = vectors_at + cuda::vector_bytes<T>;

  int multiprocessors_;
  Index tallest_leaf_ = cuda::leaf_threads;
};

}  // namespace

template <class T>
std::unique_ptr<lu::Engine<T>> cuda::make_lu_engine(int device) {
  return std::make_unique<CudaLuEngine<T>>(device);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<lu::Engine<T>> cuda::make_lu_engine<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::gpu
