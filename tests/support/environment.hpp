#pragma once

#include <cstring>
#include <vector>

#include "devices/device.hpp"

namespace lockstep::test {

/// The device that this run of the tests is for.
const perf::Device& device();

inline bool on_gpu() { return device().info().is_gpu; }

/// Calls work(address) on a copy of the buffer in the device's memory, and copies that back.
template <class T, class Work>
void in_device_memory(std::vector<T>& buffer, const Work& work) {
  perf::HostMatrix host({.single = true}, buffer.size() * sizeof(T) / sizeof(float), 1);
  std::memcpy(host.bytes().data(), buffer.data(), host.bytes().size());
  const auto copy = device().copy_of(host);
  work(copy.get());
  device().download(host, copy.get());
  std::memcpy(static_cast<void*>(buffer.data()), host.bytes().data(), host.bytes().size());
}

}  // namespace lockstep::test
