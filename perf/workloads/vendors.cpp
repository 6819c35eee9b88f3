#include "workloads/vendors.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::perf {

Setup with_rivals(Setup setup) {
  if (setup.peer && std::ranges::count(setup.variants, "vendor") > 0) {
    for (const Peer& rival : setup.peer->rivals) setup.variants.push_back(rival.name);
  }
  return setup;
}

Setup with_able_rivals(Setup& setup, bool (*lacks)(const Peer& library)) {
  const auto is_unable = [&](const std::string& variant) {
    const Peer* const library = library_for(setup, variant);
    return library != nullptr && lacks(*library);
  };
  std::erase_if(setup.variants, is_unable);
  Setup widened = with_rivals(setup);
  std::erase_if(widened.variants, is_unable);
  return widened;
}

const Peer* library_for(const Setup& setup, const std::string& variant) {
  if (!setup.peer) return nullptr;
  if (variant == "vendor") return &*setup.peer;
  const auto rival = std::ranges::find(setup.peer->rivals, variant, &Peer::name);
  return rival != setup.peer->rivals.end() ? &*rival : nullptr;
}

void keep_best_vendor(std::vector<Result>& results, std::size_t variants) {
  const auto vendor = std::ranges::find(results, "vendor", &Result::variant);
  const auto rank = [](const Result& r) { return std::pair(r.verdict.ok, r.seconds.median); };
  for (std::size_t r = variants; r < results.size(); ++r) {
    results[r].variant = "vendor";
    if (rank(results[r]) < rank(*vendor)) *vendor = results[r];
  }
  results.resize(variants);
}

}  // namespace lockstep::perf
