#include "residues.hpp"

#include <limits>

#include "common/residue_encode.hpp"
#include "common/residue_rebuild.hpp"

#include "team.hpp"

namespace lockstep::cpu {
namespace {

namespace residues = detail::residues;
using residues::Word;

template <class Visit>
void in_parallel(const detail::Queue& queue, Index count, const Visit& visit) {
  run_team(queue.threads, [&](const Team& team) {
    const Range mine = team.share(count);
    for (Index i = mine.begin; i < mine.end; ++i) visit(i);
  });
}

Word dot_modulo(const residues::Modulus& modulus, const std::uint8_t* a, const std::uint8_t* b,
                Index length) {
  Word sum = 0;
  for_each_part({0, length}, residues::longest_unreduced_sum, [&](Range run) {
    for (Index k = run.begin; k < run.end; ++k) sum += Word{a[k]} * b[k];
    sum = modulus.reduce(sum);
  });
  return sum;
}

/// An operand's planes are stored line by line, and C's column by column.
template <class T>
class ResidueEngine final : public residues::Engine<T> {
 public:
  [[nodiscard]] residues::EngineTraits traits() const override {
    return {.name = "cpu-residues",
            .line_granule = 4,
            .length_granule = 4,
            .tiles_at_once = 1,
            .usual_workspace = std::size_t{256} << 20,
            .costs = {.calls = 1e-6, .products = 2e-10, .far_bytes = 3e-9}};
  }

  [[nodiscard]] std::size_t free_bytes(const detail::Queue& /*queue*/) const override {
    return std::numeric_limits<Index>::max();  // only an allocation can tell
  }

  typename residues::Engine<T>::Surveys survey(const detail::Queue& /*queue*/,
                                               const residues::Lines<T>& a,
                                               const residues::Lines<T>& b,
                                               std::byte* /*scratch*/) const override {
    return {survey_of(a), survey_of(b)};
  }

  void encode(const detail::Queue& queue, const residues::Encoding<T>& job) const override {
    using enum residues::Sums;
    const auto encode_line = job.sums == none   ? encode_with<none>
                             : job.sums == of_a ? encode_with<of_a>
                                                : encode_with<of_b>;
    in_parallel(queue, job.planes.rows, [&](Index line) { encode_line(job, line); });
  }

  void multiply(const detail::Queue& queue, const residues::Multiplication& job) const override {
    const Index length = job.a.cols;
    in_parallel(queue, job.c.cols * job.basis.count * job.planes_per_modulus, [&](Index task) {
      const Index plane = task / job.c.cols;
      const Index j = task % job.c.cols;
      const residues::Modulus& modulus = job.basis.moduli[plane / job.planes_per_modulus];
      for (Index i = 0; i < job.c.rows; ++i) {
        job.c[plane][i + j * job.c.rows] =
            dot_modulo(modulus, job.a[plane] + i * length, job.b[plane] + j * length, length);
      }
    });
  }

  void rebuild(const detail::Queue& queue, const residues::Rebuilding<T>& job) const override {
    in_parallel(queue, job.planes.cols * job.blocks, [&](Index task) {
      rebuild_column(job, job.recipes[task % job.blocks], task / job.blocks);
    });
  }

 private:
  static residues::Survey survey_of(const residues::Lines<T>& lines) {
    residues::Survey worst;
    for (Index line = 0; line < lines.count; ++line) {
      residues::Tally tally{};
      for (Index k = 0; k < lines.length; ++k) tally.add(lines.data[lines.strides.offset(line, k)]);
      lines.inverse_norms[line] = tally.inverse_norm();
      worst.include(tally.survey(lines.length));
    }
    return worst;
  }

  template <residues::Sums Which>
  static void encode_with(const residues::Encoding<T>& job, Index line) {
    for (Index k = 0; k < job.planes.cols; k += 4) {
      auto store = [&, plane = 0](const Word(&words)[1]) mutable {
        std::uint8_t* const bytes = job.planes[plane++] + line * job.planes.cols + k;
        for (int e = 0; e < 4; ++e) bytes[e] = words[0] >> 8 * e;
      };
      residues::Encoder<T, Which, 1>(job, line, k, 1).write(job.basis, store);
    }
  }

  static void rebuild_column(const residues::Rebuilding<T>& job, const residues::Recipe& recipe,
                             Index j) {
    if (recipe.first_col + j >= job.cols) return;
    for (Index i = 0; i < job.planes.rows; i += 4) {
      const Index offset = i + j * job.planes.rows;
      residues::Rebuilder<T, residues::most_limbs> entries;
      if (recipe.terms == 1) entries.template read<1>(job, recipe, offset);
      if (recipe.terms == 2) entries.template read<2>(job, recipe, offset);
      if (recipe.terms == 4) entries.template read<4>(job, recipe, offset);
      entries.write(job, recipe.first_row + i, 1, recipe.first_col + j);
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
