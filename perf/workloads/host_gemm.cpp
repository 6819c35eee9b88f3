// Products of host matrices on the GPU: what each strategy gains, against the vendor's product of
// matrices that are on the card already, and against its own way with host matrices.

#include <algorithm>
#include <map>
#include <string>

#include "inspect/routines.hpp"
#include "support/host.hpp"
#include "support/text.hpp"
#include "workloads/gemm.hpp"
#include "workloads/product_check.hpp"
#include "workloads/time_variants.hpp"

namespace lockstep::perf {
namespace {

const std::map<std::string, bool Offload::*> switched_off{{"no-reuse", &Offload::reuse},
                                                          {"no-prefetch", &Offload::prefetch},
                                                          {"no-streams", &Offload::streams},
                                                          {"no-staging", &Offload::staging},
                                                          {"no-cpu-share", &Offload::cpu_share}};

Index fastest_block(const Peer& peer, const DeviceProduct& product) {
  std::map<double, Index> by_time;
  for (const Index block : {16384, 8192, 4096, 2048, 1024}) {
    if (block > std::max<Index>(product.n, 1024)) continue;
    const auto run = [&] { peer.multiply_on_host(product, block); };
    if (by_time.empty()) run();
    const double seconds = seconds_of(run);
    by_time[seconds] = block;
    if (seconds > 1.3 * by_time.begin()->first) break;  // smaller blocks only move more
  }
  return by_time.begin()->second;
}

Comparison run_on_host(const std::string& name, ScalarType type, Setup setup) {
  const auto is_timed = [&](const char* variant) {
    return std::ranges::count(setup.variants, variant) > 0;
  };
  const Index n = setup.size;
  HostMatrix a = random_matrix(type, n, n, 1);
  HostMatrix b = random_matrix(type, n, n, 2);
  HostMatrix c(type, n, n);
  const ProductCheck check(a, b);
  const DeviceProduct on_host{type, n, n, n, a.bytes().data(), b.bytes().data(), c.bytes().data()};
  std::vector<std::shared_ptr<void>> held;
  if (setup.input.starts_with("pinned")) {
    for (HostMatrix* matrix : {&a, &b, &c}) held.push_back(inspect::pin(matrix->bytes()));
    if (std::ranges::count(held, nullptr) > 0) throw std::runtime_error("cannot pin the matrices");
  }
  DeviceProduct on_card = on_host;
  if (is_timed("vendor")) {
    std::ranges::move(setup.device.place(on_card, a, b, c), std::back_inserter(held));
  }
  const Index block =
      setup.peer && is_timed("vendor-host") ? fastest_block(*setup.peer, on_host) : 0;
  const std::string blocked = formatted("cuBLASXt, blocks of {}", block);
  const std::size_t cap =
      setup.input.ends_with("capped") ? std::max(c.bytes().size() / 2, std::size_t{1} << 20) : 0;

  bool is_on_card = false;
  const auto begin_turn = [&](const std::string& variant) {
    is_on_card = variant == "vendor";
    c.fill(not_a_number_byte);
    if (is_on_card) spoil(setup.device, c, on_card.c);
  };
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (is_on_card) {
      setup.peer->multiply(on_card);
      return {setup.peer->name};
    }
    if (variant == "vendor-host") {
      setup.peer->multiply_on_host(on_host, block);
      return {blocked};
    }
    GemmOptions options{
        .offload = {.when = Offload::always, .memory = cap, .devices = GpuList(setup.gpus)}};
    if (switched_off.contains(variant)) {
      options.offload.*switched_off.at(variant) = false;
    } else {
      options.algorithm = algorithms().at(variant);
    }
    const GemmInfo info = inspect::gemm(inspect::Processor::cpu(host_threads()), on_host, options);
    return {info.engine, info.strassen_depth};
  };
  const auto judge = [&](const ExecutionInfo& execution) {
    if (is_on_card) setup.device.download(c, on_card.c);
    return check(c, execution.strassen_depth);
  };
  return {name,
          setup.input,
          "gpu",
          n,
          on_host.flops(),
          "flop",
          "vendor",
          time_variants(setup, {.before_turn = begin_turn, .run = run, .check = judge})};
}

}  // namespace

std::vector<Workload> host_gemm_workloads() {
  std::vector<Workload> workloads;
  for (const auto& [product, its_type] : product_types()) {
    const std::string name = product + "-host";
    const ScalarType type = its_type;
    workloads.push_back(
        {.name = name,
         .inputs = {"pinned-whole", "pinned-capped", "pageable-whole", "pageable-capped"},
         .variants = {"auto", "tiled", "strassen", "no-reuse", "no-prefetch", "no-streams",
                      "no-staging", "no-cpu-share", "vendor-host", "vendor"},
         .kokkos_variants = {},
         .cpu_size = 0,
         .gpu_size = 8192,
         .bytes = [=](double n) { return product_bytes(type, n, n, n, true); },
         .run = [=](const Setup& setup) { return run_on_host(name, type, setup); },
         .by_default = false});
  }
  return workloads;
}

}  // namespace lockstep::perf
