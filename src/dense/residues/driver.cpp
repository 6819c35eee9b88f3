#include "dense/residues/driver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/methods.hpp>

#include "dense/residues/blocks.hpp"

namespace lockstep::detail::residues {
namespace {

constexpr double uniform_spread = 1.6;  // of entries that are uniform between -1 and 1
constexpr double least_gain = 0.95;     // for which the wait and the workspace are accepted
constexpr double most_lost = 0.05;      // of the native time, on a survey that ends in a refusal
constexpr double shortest_rival = 2e-4;
constexpr Index least_extent = 256;

/// Refuses small products in a few instructions, as every call comes this way.
template <class T>
Obstacle first_obstacle(const Context<T>& context, Shape shape, const Request& request) {
  const GemmOptions& options = context.options;
  const bool named = options.algorithm == Algorithm::residues;
  if (!named && (options.algorithm != Algorithm::automatic || !options.allow_residues)) {
    return Obstacle::not_asked;
  }
  if (context.backend->residue_engine == nullptr) return Obstacle::no_engine;
  const bool is_small = request.native_seconds < shortest_rival ||
                        std::min({shape.m, shape.n, shape.k}) < least_extent;
  return is_small && !named ? Obstacle::slower : Obstacle::none;
}

/// One call. Its workspace holds the lines' norms, and then the survey's scratch or the planes.
template <class T>
class Attempt {
 public:
  Attempt(const Context<T>& context, const Product<T>& product, const Request& request)
      : context_(context), product_(product), request_(request) {}

  [[nodiscard]] Outcome foresee() const {
    const Index k = product_.shape.k;
    if (k > std::numeric_limits<std::int32_t>::max()) return {{Obstacle::memory}};
    const double spread = context_.options.accuracy == Accuracy::normwise ? 0 : uniform_spread;
    const Verdict verdict = verdict_for(spread, precision_of<T>, static_cast<double>(k));
    const double survey = survey_seconds(traits_, job_for(verdict));
    Outcome outcome = weigh(verdict, limit(), survey);
    if (outcome.is_accepted() && !is_named() && survey > most_lost * request_.native_seconds) {
      outcome.verdict.obstacle = Obstacle::costly_survey;
    }
    return outcome;
  }

  [[nodiscard]] Outcome run() const {
    const Queue& queue = context_.queue;
    if (const Outcome foreseen = foresee(); !foreseen.is_accepted()) return foreseen;
    if (queue.is_capturing) return {{Obstacle::recording}};

    Workspace* const callers = context_.options.workspace;
    WorkspaceLease lease(callers, queue, context_.allocator);
    if (!try_reserve(lease, norm_bytes() + scratch_bytes())) return {{Obstacle::memory}};
    const Verdict verdict = survey(queue, lease);
    if (verdict.obstacle != Obstacle::none) return {verdict};

    Outcome outcome = weigh(verdict, limit());
    if (request_.is_dry) return outcome;
    // A second block spares the norms, but a caller's workspace is only one.
    WorkspaceLease second(nullptr, queue, context_.allocator);
    WorkspaceLease& planes = callers == nullptr && queue.kind == Queue::Kind::gpu ? second : lease;
    const auto needs_more = [&] {
      return outcome.is_accepted() && bytes_for(outcome) > planes.capacity();
    };
    if (needs_more()) outcome = make_do(verdict, affordable(queue, planes));
    if (needs_more()) {
      while (outcome.is_accepted() && !try_reserve(planes, bytes_for(outcome))) {
        outcome = make_do(verdict, bytes_for(outcome) / 2);
      }
      if (outcome.is_accepted() && &planes == &lease) {
        survey(queue, lease);  // growing has lost them
      }
    }
    if (outcome.is_accepted()) {
      const auto [a, b] = operands(lease);
      const Basis& basis = basis_of(parts_of<T>, verdict.moduli);
      Blocks<T>(engine_, queue, basis, outcome.plan, planes.data() + norm_bytes())
          .multiply(a, b, product_.c);
    }
    return outcome;
  }

 private:
  [[nodiscard]] bool is_named() const { return context_.options.algorithm == Algorithm::residues; }

  [[nodiscard]] Index lines() const { return product_.shape.m + product_.shape.n; }

  [[nodiscard]] std::size_t norm_bytes() const {
    return round_up(lines() * Index{sizeof(double)}, WorkspaceLease::alignment);
  }

  [[nodiscard]] std::size_t scratch_bytes() const {
    return engine_.survey_bytes(lines(), product_.shape.k);
  }

  [[nodiscard]] std::size_t bytes_for(const Outcome& outcome) const {
    return norm_bytes() + std::max(scratch_bytes(), outcome.plan.bytes());
  }

  [[nodiscard]] std::size_t limit() const {
    const std::size_t callers = context_.options.residue_workspace;
    return callers > 0 ? callers : traits_.usual_workspace;
  }

  [[nodiscard]] Job job_for(const Verdict& verdict) const {
    return {product_.shape, parts_of<T>, sizeof(T), product_.c.passes(), verdict.moduli};
  }

  /// The best plan within `most_bytes`, if it is worth running.
  [[nodiscard]] Outcome weigh(Verdict verdict, std::size_t most_bytes, double overhead = 0) const {
    const std::size_t room =
        most_bytes - std::min(most_bytes, norm_bytes() + WorkspaceLease::alignment);
    Plan plan = request_.depth ? plan_at(*request_.depth, traits_, job_for(verdict), room)
                               : best_plan(traits_, job_for(verdict), room);
    plan.seconds += overhead;
    if (std::isinf(plan.seconds) || scratch_bytes() > room) {
      verdict.obstacle = Obstacle::memory;
    } else if (!is_named() && plan.seconds > least_gain * request_.native_seconds) {
      verdict.obstacle = Obstacle::slower;
    }
    return {verdict, plan};
  }

  static bool try_reserve(WorkspaceLease& lease, std::size_t bytes) {
    try {
      lease.reserve(bytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  /// Leaves the program half of the free memory. That counts what the library holds idle, so that
  /// earlier calls do not change the engine.
  [[nodiscard]] std::size_t affordable(const Queue& queue, const WorkspaceLease& lease) const {
    const std::size_t held = lease.capacity() + WorkspaceLease::alignment;
    return std::min(limit(), std::max(held, (held + engine_.free_bytes(queue)) / 2));
  }

  /// For a product that is worth running with more memory.
  [[nodiscard]] Outcome make_do(const Verdict& verdict, std::size_t most_bytes) const {
    Outcome outcome = weigh(verdict, most_bytes);
    if (!outcome.is_accepted()) outcome.verdict.obstacle = Obstacle::memory;
    return outcome;
  }

  [[nodiscard]] std::pair<Lines<T>, Lines<T>> operands(const WorkspaceLease& lease) const {
    auto* const norms = reinterpret_cast<double*>(lease.data());
    const auto [m, n, k] = product_.shape;
    const Sum<T>& a = product_.a;
    const Sum<T> b = product_.b.transposed();
    return {{a.terms[0].data, a.strides, m, k, a.conjugated, norms},
            {b.terms[0].data, b.strides, n, k, b.conjugated, norms + m}};
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): it also writes the norms
  Verdict survey(const Queue& queue, const WorkspaceLease& lease) const {
    const auto [a, b] = operands(lease);
    const auto found = engine_.survey(queue, a, b, lease.data() + norm_bytes());
    return judge(found.a, found.b, precision_of<T>, a.length, context_.options.accuracy);
  }

  const Context<T>& context_;
  const Engine<T>& engine_ = *context_.backend->residue_engine;
  EngineTraits traits_ = engine_.traits();
  const Product<T>& product_;
  const Request& request_;
};

}  // namespace

template <class T>
Outcome foresee(const Context<T>& context, const Product<T>& product, const Request& request) {
  const Obstacle obstacle = first_obstacle(context, product.shape, request);
  if (obstacle != Obstacle::none) return {{obstacle}};
  return Attempt<T>(context, product, request).foresee();
}

template <class T>
Outcome multiply(const Context<T>& context, const Product<T>& product, const Request& request) {
  const Obstacle obstacle = first_obstacle(context, product.shape, request);
  if (obstacle != Obstacle::none) return {{obstacle}};
  return Attempt<T>(context, product, request).run();
}

}  // namespace lockstep::detail::residues

namespace lockstep::detail {

template <class T>
std::optional<GemmInfo> try_residues(const Context<T>& context, const Product<T>& product,
                                     double seconds_to_beat) {
  if (!residues::multiply(context, product, {seconds_to_beat}).is_accepted()) return std::nullopt;
  return GemmInfo{context.backend->residue_engine->traits().name};
}

#define LOCKSTEP_INSTANTIATE(T)                                                       \
  template residues::Outcome residues::foresee(const Context<T>&, const Product<T>&,  \
                                               const residues::Request&);             \
  template residues::Outcome residues::multiply(const Context<T>&, const Product<T>&, \
                                                const residues::Request&);            \
  template std::optional<GemmInfo> try_residues(const Context<T>&, const Product<T>&, double);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
