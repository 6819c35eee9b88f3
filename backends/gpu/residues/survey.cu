// The pass that reads all of A and B. Blocks tally stretches of a few lines, and a second kernel
// adds each line's tallies in a fixed order, so that a repeated call scales alike.

#include <algorithm>

#include "common/residue_tally.hpp"
#include "gpu/device.cuh"
#include "gpu/launch.hpp"
#include "gpu/residues/passes.hpp"

namespace lockstep::detail::gpu {
namespace {

using residues::Lines;
using residues::Survey;
using residues::Tally;

constexpr int survey_threads = 256;
constexpr int entries_per_thread = 64;
constexpr int fewest_sharers = survey_threads / 32;

/// One operand's share of the work.
template <class T>
struct SurveyJob {
  Lines<T> lines;
  Tally* tallies;  ///< stretch by stretch
  Survey* result;

  /// A warp lies along a line if that is how the entries lie, and otherwise across 32 lines.
  bool along = lines.strides.col <= lines.strides.row;
  int sharers = along ? 32 : fewest_sharers;  ///< the threads that read one stretch
  int block_lines = survey_threads / sharers;
  int stretch = sharers * entries_per_thread;
  Index stretches = ceil_div(lines.length, stretch);
  Index line_groups = ceil_div(lines.count, block_lines);
};

template <class T>
struct SurveyJobs {
  SurveyJob<T> operands[2];
  const residues::Decision* decision;
  residues::Choices choices;
};

template <class T>
__global__ void __launch_bounds__(survey_threads)
    tally_kernel(LOCKSTEP_KERNEL_ARGUMENT SurveyJobs<T> both) {
  __shared__ Tally shares[survey_threads];
  const SurveyJob<T>& job = both.operands[blockIdx.y];
  const Lines<T>& lines = job.lines;
  const Index stretch = blockIdx.x / job.line_groups;
  if (stretch >= job.stretches || both.decision->is_refused) return;
  const bool is_balanced = both.decision->is_balanced;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int sharer = job.along ? lane : warp;
  const Index line = blockIdx.x % job.line_groups * job.block_lines + (job.along ? warp : lane);

  Tally tally{};
  if (line < lines.count) {
    constexpr int batch = sizeof(T) <= 8 ? 16 : 8;  // entries whose loads are in flight together
    const Index first = stretch * job.stretch + sharer;
    const Index step = job.sharers * lines.strides.col;
    const T* next = lines.data + lines.strides.offset(line, first);
    auto left = static_cast<int>(lesser(lines.length - first, job.stretch));
    auto position = static_cast<std::uint32_t>(first);
    for (; left > 0; left -= batch * job.sharers) {
      T entries[batch];
#pragma unroll
      for (int e = 0; e < batch; ++e, next += step) {
        entries[e] = e * job.sharers < left ? *next : T(0);
      }
      const auto add_all = [&](const auto& weight_of) {
#pragma unroll
        for (int e = 0; e < batch; ++e, position += job.sharers) {
          tally.add(entries[e], weight_of(e), position);
        }
      };
      if (is_balanced) {
        add_all([&](int e) { return e * job.sharers < left ? lines.weights[position] : 1; });
      } else {
        add_all([](int /*e*/) { return 1.0; });
      }
    }
  }
  for (int half = job.sharers / 2; half > 0; half /= 2) {
    if (sharer >= half && sharer < 2 * half) shares[threadIdx.x] = tally;
    __syncthreads();
    if (sharer < half) tally.include(shares[threadIdx.x + (job.along ? half : 32 * half)]);
  }
  if (sharer == 0 && line < lines.count) job.tallies[stretch * lines.count + line] = tally;
}

/// Raises `most` to the largest figure of 32 neighbouring threads.
__device__ void raise(double& most, double figure) {
  for (int distance = 16; distance > 0; distance /= 2) {
    figure = fmax(figure, from_partner(figure, distance));
  }
  if (threadIdx.x % 32 != 0 || figure == 0) return;
  atomic_max(reinterpret_cast<long long*>(&most), __double_as_longlong(figure));
}

template <class T>
__global__ void __launch_bounds__(survey_threads)
    conclude_kernel(LOCKSTEP_KERNEL_ARGUMENT SurveyJobs<T> both) {
  const SurveyJob<T>& job = both.operands[blockIdx.y];
  const Lines<T>& lines = job.lines;
  const Index line = Index{blockIdx.x} * survey_threads + threadIdx.x;
  await_previous_kernel();
  if (both.decision->is_refused) return;
  Tally tally{};
  if (line < lines.count) {
#pragma unroll 8
    for (Index s = 0; s < job.stretches; ++s) {
      tally.include(job.tallies[s * lines.count + line]);
    }
    lines.inverse_norms[line] = tally.inverse_norm();
    lines.outlines[line] = tally.outline(both.choices);
  }
  const Survey mine = tally.survey(lines.length);
  raise(job.result->unevenness, mine.unevenness);
  raise(job.result->deficit, mine.deficit);
  raise(job.result->zeros, mine.zeros);
  raise(job.result->extreme, mine.extreme);
}

}  // namespace

std::size_t survey_bytes(Index lines, Index length) {
  const Index most_stretches = ceil_div(length, fewest_sharers * entries_per_thread);
  return lines * most_stretches * sizeof(Tally);
}

template <class T>
void survey(const Queue& queue, const residues::Call<T>& call, std::byte* scratch) {
  const SurveyJob<T> of_a{call.a, reinterpret_cast<Tally*>(scratch), &call.decision->of_a};
  const SurveyJob<T> of_b{call.b, of_a.tallies + of_a.stretches * call.a.count,
                          &call.decision->of_b};
  const SurveyJobs<T> both{{of_a, of_b}, call.decision, call.choices};
  const Index blocks =
      std::max(of_a.line_groups * of_a.stretches, of_b.line_groups * of_b.stretches);
  const Index most_lines = std::max(call.a.count, call.b.count);

  launch(queue, tally_kernel<T>, {.blocks = blocks, .threads = survey_threads, .layers = 2}, both);
  launch(queue, conclude_kernel<T>,
         {.blocks = ceil_div(most_lines, survey_threads),
          .threads = survey_threads,
          .layers = 2,
          .overlaps_previous = true},
         both);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void survey(const Queue&, const residues::Call<T>&, std::byte*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu
