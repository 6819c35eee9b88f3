// From a batched solver's arguments to its job, with every check that needs no entry.

#include <algorithm>
#include <vector>

#include <lockstep/small/detail/batched/job.hpp>

#include "dense/level3/checks.hpp"

namespace lockstep::detail::small {
namespace {

using Named = Checks::Named;

constexpr Index most_entries = Index{1} << 28;  // of one system; they are counted in an int

// clang-format off
template <class T> Argument<T> read(const Stored<T>& x) { return {x, true, false}; }
template <class T> Argument<T> written(const Stored<T>& x) { return {x, false, true}; }
template <class T> Argument<T> updated(const Stored<T>& x) { return {x, true, true}; }
// clang-format on

class BatchChecks : public Checks {
 public:
  BatchChecks(const char* routine, const Named& first)
      : Checks(routine), name_(routine), first_(first) {
    limit(first);
  }

  /// That it is a batch like the first argument, with so many rows.
  void rows(const Named& other, Index wanted, const char* reason = "like A's") const {
    batch(other, first_);
    limit(other);
    if (other.array.rows == wanted) return;
    refuse("the second extent of {} is {}; it must be {}, {}", other.name, other.array.rows, wanted,
           reason);
  }

  /// Checks `info`, the sizes and the memory of all arguments.
  template <class T>
  Job<T> finish(Job<T> job, const Arguments<T>& given, std::initializer_list<const char*> names,
                const char* name_of_ints = "pivots") const {
    job.name = name_;
    job.status = given.info;
    std::vector<Named> inputs;
    std::vector<Named> outputs;
    const auto add = [&](const char* name, auto& argument) {
      (argument.is_written ? outputs : inputs).push_back({name, argument.stored.footprint()});
      // What lies outside a smaller matrix must survive the way back.
      if (given.sizes.count >= 0 && argument.is_written) argument.is_read = true;
    };
    for (int i = 0; const char* name : names) add(name, job.numbers[i++]);
    add(name_of_ints, job.ints);
    if (job.routine != Routine::solve) {
      batch(outputs.emplace_back("info", given.info.footprint()), first_);
    }
    if (given.sizes.count >= 0) {
      job.sizes = given.sizes;
      batch(inputs.emplace_back("sizes", given.sizes.footprint()), first_);
      if (const Index each = job.routine == Routine::gels ? 2 : 1; given.sizes.rows != each) {
        refuse("sizes has {} numbers for each matrix; it must have {}", given.sizes.rows, each);
      }
    }
    memory_of(inputs, outputs);
    return job;
  }

 private:
  void limit(const Named& argument) const {
    const auto& [name, array] = argument;
    if (array.rows <= most_entries && array.cols <= most_entries / std::max<Index>(array.rows, 1)) {
      return;
    }
    refuse("each {} is {}; it may have at most {} entries", name,
           dimensions(array.rows, array.cols), most_entries);
  }

  const char* name_;
  Named first_;
};

template <class T>
BatchChecks for_square(const char* routine, const Arguments<T>& given) {
  const BatchChecks checks(routine, {"A", given.numbers[0].footprint()});
  checks.square(given.numbers[0].footprint());
  return checks;
}

template <class T>
Job<T> getrf_job(const char* routine, const Arguments<T>& given) {
  const BatchChecks checks = for_square(routine, given);
  const Stored<T>& a = given.numbers[0];
  checks.rows({"pivots", given.ints.footprint()}, a.rows);
  return checks.finish<T>({Routine::getrf, {updated(a)}, written(given.ints)}, given, {"A"});
}

template <class T>
Job<T> getrs_job(const char* routine, const char* trans, const Arguments<T>& given) {
  const BatchChecks checks = for_square(routine, given);
  const Op op = checks.op("trans", trans);
  const Stored<T>& a = given.numbers[0];
  checks.rows({"pivots", given.ints.footprint()}, a.rows);
  checks.rows({"B", given.numbers[1].footprint()}, a.rows);
  Job<T> job{Routine::solve,
             {read(transposes(op) ? a.transposed() : a), updated(given.numbers[1])},
             read(given.ints)};
  job.settings.form = {transposes(op) ? FactorForm::Kind::transposed_lu : FactorForm::Kind::lu,
                       op == Op::conjugate_transpose};
  return checks.finish(job, given, {"A", "B"});
}

}  // namespace

template <class T>
Job<T> Jobs<T>::getrf(const Arguments<T>& given) {
  return getrf_job("getrf_batched", given);
}

template <class T>
Job<T> Jobs<T>::getrs(const char* trans, const Arguments<T>& given) {
  return getrs_job("getrs_batched", trans, given);
}

template <class T>
auto Jobs<T>::gesv(const Arguments<T>& given) -> Pair {
  const char* const routine = "gesv_batched";
  Pair pair{getrf_job(routine, given), getrs_job(routine, "N", given)};
  Checks(routine).memory({{"B", given.numbers[1].footprint()}}, {{"info", given.info.footprint()}});
  pair.solve.status = {};
  return pair;
}

template <class T>
Job<T> Jobs<T>::potrf(const char* uplo, const Arguments<T>& given) {
  const BatchChecks checks = for_square("potrf_batched", given);
  const Stored<T>& a = given.numbers[0];
  const bool is_upper = checks.choice("uplo", uplo, "LU") == 1;
  const Argument<T> triangle{is_upper ? a.transposed() : a, true, true, true};
  return checks.finish<T>({Routine::potrf, {triangle}}, given, {"A"});
}

template <class T>
Job<T> Jobs<T>::potrs(const char* uplo, const Arguments<T>& given) {
  const BatchChecks checks = for_square("potrs_batched", given);
  const Stored<T>& a = given.numbers[0];
  const bool is_upper = checks.choice("uplo", uplo, "LU") == 1;
  checks.rows({"B", given.numbers[1].footprint()}, a.rows);
  const Argument<T> triangle{is_upper ? a.transposed() : a, true, false, true};
  Job<T> job{Routine::solve, {triangle, updated(given.numbers[1])}};
  job.settings.form = {FactorForm::Kind::cholesky, is_upper};
  return checks.finish(job, given, {"A", "B"});
}

template <class T>
Job<T> Jobs<T>::gels(double tolerance, const Arguments<T>& given) {
  const Stored<T>& a = given.numbers[0];
  const BatchChecks checks("gels_batched", {"A", a.footprint()});
  checks.rows({"B", given.numbers[1].footprint()}, std::max(a.rows, a.cols),
              "the greater of A's rows and columns");
  checks.rows({"ranks", given.ints.footprint()}, 1);
  if (!(tolerance < 1)) checks.refuse("tolerance is {}; it must be below 1", tolerance);
  Job<T> job{Routine::gels, {read(a), updated(given.numbers[1])}, written(given.ints)};
  job.settings.tolerance = tolerance;
  return checks.finish(job, given, {"A", "B"}, "ranks");
}

template <class T>
Job<T> Jobs<T>::syev(const char* jobz, const char* uplo, const Arguments<T>& given) {
  const BatchChecks checks = for_square("syev_batched", given);
  const Stored<T>& a = given.numbers[0];
  const bool wants_vectors = checks.choice("jobz", jobz, "NV") == 1;
  const bool is_lower = checks.choice("uplo", uplo, "LU") == 0;
  checks.rows({"values", given.numbers[1].footprint()}, a.rows);
  Job<T> job{Routine::syev, {{a, true, wants_vectors}, written(given.numbers[1])}};
  job.settings = {.wants_vectors = wants_vectors, .is_lower = is_lower};
  return checks.finish(job, given, {"A", "values"});
}

template <class T>
Job<T> Jobs<T>::gtsv(const Arguments<T>& given) {
  const auto& [lower, diagonal, upper, b] = given.numbers;
  const BatchChecks checks("gtsv_batched", {"diagonal", diagonal.footprint()});
  const Index beside = std::max<Index>(diagonal.rows - 1, 0);
  checks.rows({"lower", lower.footprint()}, beside, "one less than the diagonal's");
  checks.rows({"upper", upper.footprint()}, beside, "one less than the diagonal's");
  checks.rows({"B", b.footprint()}, diagonal.rows, "like the diagonal's");
  return checks.finish<T>(
      {Routine::gtsv, {updated(lower), updated(diagonal), updated(upper), updated(b)}}, given,
      {"lower", "diagonal", "upper", "B"});
}

#define LOCKSTEP_INSTANTIATE(T) template struct Jobs<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
