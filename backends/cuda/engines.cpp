#include "engines.hpp"

#include <array>
#include <map>
#include <mutex>
#include <type_traits>

#include "kernels.hpp"

namespace lockstep::cuda {
namespace {

template <class T>
class KernelEngine final : public detail::Engine<T> {
 public:
  using Multiply = void (*)(const detail::Queue&, const detail::Product<T>&);

  KernelEngine(const char* name, Multiply kernel) : name_(name), multiply_(kernel) {}

  [[nodiscard]] detail::EngineTraits traits() const override {
    // Asynchronous copies bypass the registers, so they cannot add terms up on the way.
    return {.name = name_, .max_input_terms = 1, .strassen_leaf = 4096};
  }
  void multiply(const detail::Queue& queue, const detail::Product<T>& product,
                std::byte* /*scratch*/) const override {
    multiply_(queue, product);
  }
  void update(const detail::Queue& queue, const detail::Update<T>& update) const override {
    cuda::update(queue, update);
  }

 private:
  const char* name_;
  Multiply multiply_;
};

int cached_architecture(int device) {
  static std::mutex mutex;
  static std::map<int, int> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(device)) known.emplace(device, compiled_architecture(device));
  return known.at(device);
}

}  // namespace

template <class T>
std::span<const detail::Engine<T>* const> engines(int device) {
  const int architecture = cached_architecture(device);
  if (architecture == 0) return {};

  static const KernelEngine<T> fma("cuda-fma", multiply_with_fma<T>);
  if constexpr (std::is_same_v<detail::RealOf<T>, double>) {
    static const KernelEngine<T> tensor("cuda-tensor", multiply_on_tensor_cores<T>);
    static const std::array<const detail::Engine<T>*, 2> both{&tensor, &fma};
    if (architecture >= 80) return both;
  }
  static const std::array<const detail::Engine<T>*, 1> plain{&fma};
  return plain;
}

#define LOCKSTEP_INSTANTIATE(T) template std::span<const detail::Engine<T>* const> engines<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cuda
