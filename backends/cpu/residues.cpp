#include "residues.hpp"

#include <algorithm>
#include <limits>

#include "common/residue_encode.hpp"
#include "common/residue_rebuild.hpp"
#include "common/residue_steps.hpp"

#include "team.hpp"

namespace lockstep::cpu {
namespace {

namespace residues = detail::residues;
using residues::Planes;
using residues::Word;

constexpr int granule_bits = 3;
constexpr Index granule = 1 << granule_bits;  // of lines, and along them

template <class Visit>
void in_parallel(const detail::Queue& queue, Index count, const Visit& visit) {
  run_team(queue.threads, [&](const Team& team) {
    const Range mine = team.share(count);
    for (Index i = mine.begin; i < mine.end; ++i) visit(i);
  });
}

/// The Team of residue_steps.hpp.
struct OneThread {
  static int size() { return 1; }

  template <class Visit>
  static void for_each(Index count, const Visit& visit) {
    for (Index i = 0; i < count; ++i) visit(i);
  }
  template <class Part>
  static Part total(const Part& part) {
    return part;
  }
  static void synchronise() {}
  static bool is_leader() { return true; }
  static int take_next(std::int32_t& counter) { return counter++; }
  static Index offset_in_c(const Planes& planes, Index row, Index col) {
    return row + col * planes.rows;
  }
};

template <class Step>
void run_step(const detail::Queue& queue, const typename Step::Job& job) {
  if (!Step::is_needed(job)) return;
  in_parallel(queue, Step::tasks(job), [&](Index task) { Step::run(job, OneThread{}, task); });
}

/// The marks along one granule of lines.
bool* nonzero_marks(const Planes& planes, Index step, Index line) {
  return planes.nonzero + (step * planes.rows + line) / granule * (planes.cols / granule);
}

std::uint8_t product_entry(const residues::Multiplication& job, Index plane, Index i, Index j) {
  const Index length = job.a.cols;
  const std::uint8_t* const a = job.a[plane] + i * length;
  const std::uint8_t* const b = job.of_b(plane) + j * length;
  const auto add_granule = [&](std::uint64_t& sum, Index g) {
    for (Index k = g * granule; k < (g + 1) * granule; ++k) sum += std::uint64_t{a[k]} * b[k];
  };
  std::uint64_t sum = 0;
  if (job.bounds) {
    for (Index g = 0; g < length / granule; ++g) add_granule(sum, g);
    return residues::LowerBound::of(std::min<std::uint64_t>(sum, ~Word{0})).code;
  }
  const bool* const in_a = nonzero_marks(job.a, plane % job.steps, i);
  const bool* const in_b = nonzero_marks(job.b, plane % job.steps, j);
  for (Index g = 0; g < length / granule; ++g) {
    if (in_a[g] && in_b[g]) add_granule(sum, g);
  }
  return sum % job.basis.moduli[plane / job.steps / job.parts].value;
}

/// An operand's planes are stored line by line, and C's column by column.
template <class T>
class ResidueEngine final : public residues::Engine<T> {
 public:
  [[nodiscard]] residues::EngineTraits traits() const override {
    return {.name = "cpu-residues",
            .line_granule = granule,
            .length_granule = granule,
            .tile_bits = granule_bits,
            .tiles_at_once = 1,
            .usual_workspace = std::size_t{256} << 20,
            .costs = {.calls = 1e-6, .products = 2e-10, .far_bytes = 3e-9}};
  }

  [[nodiscard]] std::size_t free_bytes(const detail::Queue& /*queue*/) const override {
    return std::numeric_limits<Index>::max();  // only an allocation can tell
  }

  void run(const detail::Queue& queue, residues::Step step,
           const residues::Call<T>& call) const override {
    residues::visit_step<T>(step, [&]<class Step>(Step) { run_step<Step>(queue, call); });
  }

  void survey(const detail::Queue& /*queue*/, const residues::Call<T>& call,
              std::byte* /*scratch*/) const override {
    if (call.decision->is_refused) return;
    call.decision->of_a = survey_of(call, call.a);
    call.decision->of_b = survey_of(call, call.b);
  }

  void encode_sizes(const detail::Queue& queue, const residues::Encoding<T>& job) const override {
    encode_with<residues::SizeEncoder<T, 1>>(queue, job);
  }

  void certify(const detail::Queue& queue, const residues::Certification& job) const override {
    run_step<residues::CertifyStep>(queue, job);
  }

  void clear(const detail::Queue& /*queue*/, bool* marks, Index count) const override {
    std::fill_n(marks, count, false);
  }

  void encode(const detail::Queue& queue, const residues::Encoding<T>& job) const override {
    using enum residues::Sums;
    if (job.sums == none) return encode_with<residues::Encoder<T, none, 1>>(queue, job);
    if (job.sums == of_a) return encode_with<residues::Encoder<T, of_a, 1>>(queue, job);
    encode_with<residues::Encoder<T, of_b, 1>>(queue, job);
  }

  void multiply(const detail::Queue& queue, const residues::Multiplication& job) const override {
    in_parallel(queue, job.c.cols * job.planes(), [&](Index task) {
      const Index plane = task / job.c.cols;
      const Index j = task % job.c.cols;
      for (Index i = 0; i < job.c.rows; ++i) {
        if (!job.diagonals.holds(i, j)) continue;
        job.c[plane][OneThread::offset_in_c(job.c, i, j)] = product_entry(job, plane, i, j);
      }
    });
  }

  void rebuild(const detail::Queue& queue, const residues::Rebuilding<T>& job) const override {
    in_parallel(queue, job.planes.cols * job.blocks, [&](Index task) {
      rebuild_column(job, job.recipes[task % job.blocks], task / job.blocks);
    });
  }

  /// The tiles are too small for the native engine.
  void fall_back(const detail::Queue& queue, const detail::Engine<T>& /*native*/,
                 const detail::Product<T>& product, const detail::Route& /*route*/,
                 std::byte* /*scratch*/) const override {
    in_parallel(queue, product.shape.n, [&](Index j) {
      for (Index i = 0; i < product.shape.m; ++i) {
        if (!product.only.holds(i, j) || !product.c.diagonals.holds(i, j)) continue;
        product.c.write(i, j,
                        residues::dot_in_runs<T>(
                            OneThread{}, product.shape.k, [&](Index k) { return product.a(i, k); },
                            [&](Index k) { return product.b(k, j); }));
      }
    });
  }

  [[nodiscard]] residues::Decision fetch(const detail::Queue& /*queue*/,
                                         const residues::Decision* decision) const override {
    return *decision;
  }

 private:
  static residues::Survey survey_of(const residues::State& state, const residues::Lines<T>& lines) {
    residues::Survey worst;
    for (Index line = 0; line < lines.count; ++line) {
      residues::Tally tally{};
      for (Index k = 0; k < lines.length; ++k) {
        tally.add(lines(line, k), state.decision->is_balanced ? lines.weights[k] : 1, k);
      }
      lines.inverse_norms[line] = tally.inverse_norm();
      lines.outlines[line] = tally.outline(state.choices);
      worst.include(tally.survey(lines.length));
    }
    return worst;
  }

  template <class Encoder>
  static void encode_with(const detail::Queue& queue, const residues::Encoding<T>& job) {
    if (!Encoder::is_needed(*job.decision)) return;
    const Planes& planes = job.planes;
    const Index across = planes.cols / granule;
    in_parallel(queue, planes.rows / granule * across, [&](Index task) {
      const Index top = task / across * granule;
      unsigned nonzero_steps = 0;
      for (Index word = 0; word < granule * granule / 4; ++word) {
        const Index line = top + word % granule;
        const Index k = task % across * granule + word / granule * 4;
        auto store = [&, plane = 0](const Word(&words)[1]) mutable {
          std::uint8_t* const bytes = planes[plane++] + line * planes.cols + k;
          for (int e = 0; e < 4; ++e) bytes[e] = words[0] >> 8 * e;
        };
        const Encoder entries(job, line, k, 1);
        entries.write(job, store);
        if constexpr (Encoder::steps > 0) nonzero_steps |= entries.nonzero_steps();
      }
      for (int step = 0; step < Encoder::steps; ++step) {
        if ((nonzero_steps >> step & 1) != 0) {
          nonzero_marks(planes, step, top)[task % across] = true;
        }
      }
    });
  }

  static void rebuild_column(const residues::Rebuilding<T>& job, const residues::Recipe& recipe,
                             Index j) {
    for (Index i = 0; i < job.planes.rows; i += 4) {
      if (!job.is_needed_at(recipe.first_row + i, recipe.first_col + j, 4)) continue;
      const Index offset = OneThread::offset_in_c(job.planes, i, j);
      residues::Rebuilder<T, residues::most_limbs<T>> entries(job, job.decision->moduli);
      if (recipe.terms == 1) entries.template read<1>(recipe, offset);
      if (recipe.terms == 2) entries.template read<2>(recipe, offset);
      if (recipe.terms == 4) entries.template read<4>(recipe, offset);
      entries.write(recipe.first_row + i, 1, recipe.first_col + j);
    }
  }
};

}  // namespace

template <class T>
std::unique_ptr<residues::Engine<T>> make_residue_engine() {
  return std::make_unique<ResidueEngine<T>>();
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::unique_ptr<residues::Engine<T>> make_residue_engine<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::cpu
