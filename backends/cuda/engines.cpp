#include "engines.hpp"

#include <cuda_runtime_api.h>

#include <deque>
#include <map>
#include <mutex>
#include <string_view>
#include <type_traits>
#include <vector>

#include "check.hpp"
#include "tiled_engine.hpp"

namespace lockstep::detail::cuda {
namespace {

constexpr std::string_view tensor_engine = "cuda-tensor";

template <class T>
struct CardEngines {
  std::deque<TiledEngine<T>> owned;
  std::vector<const Engine<T>*> fastest_first;

  explicit CardEngines(int device) {
    const Card card{
        compiled_architecture(device), attribute(cudaDevAttrMultiProcessorCount, device),
        static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device))};
    if (card.architecture == 0) return;
    if constexpr (std::is_same_v<RealOf<T>, double>) {
      if (card.architecture >= 80) {
        owned.emplace_back(tensor_engine.data(), card, tensor_kernels<T>());
      }
    }
    owned.emplace_back("cuda-fma", card, fma_kernels<T>());
    for (const TiledEngine<T>& engine : owned) fastest_first.push_back(&engine);
  }
};

}  // namespace

template <class T>
std::span<const Engine<T>* const> engines(int device) {
  static std::mutex mutex;
  static std::map<int, CardEngines<T>> cards;
  const std::lock_guard lock(mutex);
  return cards.try_emplace(device, device).first->second.fastest_first;
}

#define LOCKSTEP_INSTANTIATE(T) template std::span<const Engine<T>* const> engines<T>(int);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

bool has_tensor_cores(int device) {
  const auto found = engines<double>(device);
  return !found.empty() && found.front()->traits().name == tensor_engine;
}

std::string processor_name(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe the device");
  return properties.name;
}

}  // namespace lockstep::detail::cuda
