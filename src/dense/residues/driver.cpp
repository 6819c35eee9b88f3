#include "dense/residues/driver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/methods.hpp>

#include "dense/residues/blocks.hpp"
#include "dense/residues/call_layout.hpp"

namespace lockstep::detail::residues {
namespace {

constexpr double least_gain =
    0.95;  // for which the workspace and the error of the model are accepted
constexpr double shortest_rival = 1e-4;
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
  if (shape.k > std::numeric_limits<std::int32_t>::max()) return Obstacle::memory;
  const bool is_small = request.native_seconds < shortest_rival ||
                        std::min({shape.m, shape.n, shape.k}) < least_extent;
  // An outer product is no work for the native engine's tiles, which residues may need.
  return (is_small && !named) || shape.k == 1 ? Obstacle::slower : Obstacle::none;
}

template <class T>
bool is_gram(const Product<T>& product) {
  return !product.c.diagonals.is_whole() && product.shape.n <= product.shape.m &&
         product.a.terms[0].data == product.b.terms[0].data &&
         product.a.strides == product.b.strides.transposed();
}

/// One call. Its workspace holds the Call's arrays, and then the scratch of one pass after another.
template <class T>
class Attempt {
 public:
  Attempt(const Context<T>& context, const Product<T>& product, const Request& request)
      : context_(context), product_(product), request_(request) {
    product_.finish = {};
    traits_.costs = context.backend->residue_costs.value_or(traits_.costs);
  }

  [[nodiscard]] Outcome foresee() const { return weigh(limit()); }

  [[nodiscard]] Outcome run() {
    Outcome outcome = foresee();
    if (!outcome.is_accepted()) return outcome;
    route_ = native_route();

    WorkspaceLease lease(context_.options.workspace, queue_, context_.allocator);
    if (context_.options.workspace != nullptr) try_reserve(lease, 1);  // shows what it holds
    if (bytes_for(outcome) > lease.capacity()) outcome = make_do(affordable(lease));
    while (outcome.is_accepted() && !try_reserve(lease, bytes_for(outcome))) {
      outcome = make_do(bytes_for(outcome) / 2);
    }
    if (!outcome.is_accepted()) return outcome;

    place(call_, lease.data());
    std::byte* const scratch = lease.data() + call_bytes_;
    decide(outcome.plan, scratch);
    if (request_.mode != Request::queues || context_.is_on_host()) {
      const Decision& decision = outcome.decision = engine_.fetch(queue_, call_.decision);
      if (decision.moduli == 0) {
        const bool is_extreme = decision.of_a.extreme + decision.of_b.extreme > 0;
        outcome.obstacle = is_extreme ? Obstacle::extreme_entries : Obstacle::spread;
      }
    }
    if (outcome.is_accepted() && request_.mode != Request::only_decides) {
      compute(outcome.plan, scratch);
    }
    return outcome;
  }

 private:
  void decide(const Plan& plan, std::byte* scratch) {
    call_.prices =
        prices_of(traits_, job_, is_named() ? std::nullopt : std::optional(time_to_beat()));
    if (call_.is_entrywise) engine_.run(queue_, Step::sample, call_);
    engine_.run(queue_, Step::screen, call_);
    if (call_.is_entrywise && !job_.is_gram) {  // whose operands are in balance as they are
      using enum Step;
      for (const Step step : {balance, sample_balanced, screen_balanced}) {
        engine_.run(queue_, step, call_);
      }
    }
    engine_.survey(queue_, call_, scratch);
    if (call_.is_entrywise) {
      engine_.run(queue_, Step::guard, call_);
      const Plan of_sizes = plan_at(0, traits_, job_.certificate(), plan.bytes());
      Blocks<T>(engine_, queue_, call_, of_sizes, scratch).certify();
    }
    engine_.run(queue_, Step::choose, call_);
  }

  void compute(const Plan& plan, std::byte* scratch) {
    engine_.run(queue_, Step::compute_singles, call_);
    Blocks<T>(engine_, queue_, call_, plan, scratch).multiply();
    engine_.run(queue_, Step::store_singles, call_);
    product_.only = call_.native_tiles();
    engine_.fall_back(queue_, *context_.backend->engine, product_, route_, scratch);
  }

  [[nodiscard]] bool is_named() const { return context_.options.algorithm == Algorithm::residues; }

  [[nodiscard]] double time_to_beat() const {
    const auto [m, n, k] = product_.shape;
    return std::max(
        request_.native_seconds,
        traits_.least_native_cost * static_cast<double>(m * n) * static_cast<double>(k));
  }

  /// A CPU's engine falls back on its own, and needs none.
  [[nodiscard]] Route native_route() const {
    Route best;
    if (context_.is_on_host()) return best;
    const Backend<T>& backend = *context_.backend;
    double least = std::numeric_limits<double>::infinity();
    backend.engine->list_routes(queue_, product_, [&](const Route& route) {
      const double seconds = seconds_for(route.demand, backend.traits.paths[route.path].costs);
      if (seconds < least) best = route;
      least = std::min(least, seconds);
    });
    return best;
  }

  /// What the passes other than the plan's need.
  [[nodiscard]] std::size_t least_scratch() const {
    const auto [m, n, k] = product_.shape;
    return std::max(engine_.survey_bytes(m + n, k), route_.scratch_bytes);
  }

  [[nodiscard]] std::size_t bytes_for(const Outcome& outcome) const {
    return call_bytes_ + std::max(least_scratch(), outcome.plan.bytes());
  }

  [[nodiscard]] std::size_t limit() const {
    const std::size_t callers = context_.options.residue_workspace;
    return callers > 0 ? callers : traits_.usual_workspace;
  }

  /// The best plan within `most_bytes`, if it is worth running.
  [[nodiscard]] Outcome weigh(std::size_t most_bytes) const {
    const std::size_t room =
        most_bytes - std::min(most_bytes, call_bytes_ + WorkspaceLease::alignment);
    Plan plan = request_.depth ? plan_at(*request_.depth, traits_, job_, room)
                               : best_plan(traits_, job_, room);
    plan.seconds += survey_seconds(traits_, job_);
    if (std::isinf(plan.seconds) || least_scratch() > room) return {Obstacle::memory, plan};
    const bool pays = is_named() || plan.seconds < least_gain * time_to_beat();
    return {pays ? Obstacle::none : Obstacle::slower, plan, {.moduli = job_.moduli}};
  }

  /// For a product that is worth running with more memory.
  [[nodiscard]] Outcome make_do(std::size_t most_bytes) const {
    Outcome outcome = weigh(most_bytes);
    if (!outcome.is_accepted()) outcome.obstacle = Obstacle::memory;
    return outcome;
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
  [[nodiscard]] std::size_t affordable(const WorkspaceLease& lease) const {
    const std::size_t held = lease.capacity() + WorkspaceLease::alignment;
    return std::min(limit(), std::max(held, (held + engine_.free_bytes(queue_)) / 2));
  }

  const Context<T>& context_;
  const Queue& queue_ = context_.queue;
  const Engine<T>& engine_ = *context_.backend->residue_engine;
  EngineTraits traits_ = engine_.traits();
  Product<T> product_;
  const Request& request_;
  Job job_{product_.shape,       parts_of<T>,      sizeof(T),
           product_.c.passes(),  fewest_moduli<T>, most_moduli<T>,
           product_.c.diagonals, is_gram(product_)};
  Call<T> call_ =
      call_for(product_, traits_.tile_bits, context_.options.accuracy == Accuracy::entrywise);
  std::size_t call_bytes_ = place(call_, nullptr);
  Route route_;
};

}  // namespace

const char* describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
      break;
    case Obstacle::not_asked:
      return "the options do not ask for them";
    case Obstacle::no_engine:
      return "this device has no engine for them";
    case Obstacle::slower:
      return "the native engine is expected to be faster";
    case Obstacle::memory:
      return "there is too little memory for them";
    case Obstacle::extreme_entries:
      return "too many rows of A or columns of B hold Inf, or are near overflow or underflow";
    case Obstacle::spread:
      return "too many entries of |A||B| are small beside the norms of their row and column";
  }
  return "";
}

template <class T>
Outcome foresee(const Context<T>& context, const Product<T>& product, const Request& request) {
  const Obstacle obstacle = first_obstacle(context, product.shape, request);
  if (obstacle != Obstacle::none) return {obstacle};
  return Attempt<T>(context, product, request).foresee();
}

template <class T>
Outcome multiply(const Context<T>& context, const Product<T>& product, const Request& request) {
  const Obstacle obstacle = first_obstacle(context, product.shape, request);
  if (obstacle != Obstacle::none) return {obstacle};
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
