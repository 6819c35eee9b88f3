// Conditions take another form with SSE2, AVX2 and AVX-512, and the other tests see only that of
// the machine. This program is built for each, and compares lanes with a plain loop.

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <random>

#include <lockstep/flow/for_lanes.hpp>

namespace {

constexpr int count = 1003;
[[maybe_unused]] constexpr int skipped = 77;

struct Data {
  std::array<double, count> d;
  std::array<float, count> f;
  std::array<int, count> s;
  std::array<unsigned, count> u;
  std::array<std::uint64_t, count> w;
};
using Results = std::array<int, count>;

Data seeded_data() {
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp, *-random-generator-seed)
  const auto small = [&] { return std::uniform_int_distribution<>(-3, 3)(random); };
  Data data{};
  for (int i = 0; i < count; ++i) {
    data.d[i] = i % 11 == 0 ? NAN : static_cast<float>(small());
    data.f[i] = i % 13 == 0 ? NAN : static_cast<float>(small());
    data.s[i] = small();
    data.u[i] = small();  // the negative ones have their top bit set
    data.w[i] = small();
  }
  return data;
}

template <class Int, class Number>
void append_relations(Int& code, Number a, Number b) {
  code = 3 * code + lockstep::select(a < b, 1, 0);
  LOCKSTEP_IF (a <= b) code += 2;
  LOCKSTEP_IF (a == b) code ^= 5;
  LOCKSTEP_IF (a != b) code ^= 9;
}

template <class Widest, class Strategy>
Results run(Strategy strategy, const Data& data) {
  using lockstep::lanes, lockstep::Like;
  Results results{};
  lockstep::for_lanes<Widest>(1, count, strategy, [&]<class Index>(Index i) {
    Like<Index, int> code = 0;
    const auto relate = [&](const auto& values) {
      append_relations(code, +lanes(values.data())[i], +lanes(values.data())[i - 1]);
    };
    relate(data.d);
    relate(data.f);
    relate(data.s);
    relate(data.u);
    relate(data.w);

    Like<Index, bool> is_marked = lanes(data.f.data())[i] > 0;
    Like<Index, int> steps = lanes(data.s.data())[i];
    LOCKSTEP_WHILE (++steps < 4) {
      LOCKSTEP_IF (steps == 0 && lanes(data.d.data())[i] < 0) LOCKSTEP_CONTINUE;
      LOCKSTEP_IF (is_marked && lanes(data.u.data())[i] < 2U) LOCKSTEP_BREAK;
      is_marked = !is_marked || lanes(data.w.data())[i] > 1U;
      code += steps;
    }
    LOCKSTEP_IF (is_marked || code % 3 == 0) lanes(results.data())[i] = code;
  });
  return results;
}

}  // namespace

int main() {
#if defined(__AVX512F__)
  if (!__builtin_cpu_supports("avx512f")) return skipped;
#elif defined(__AVX2__)
  if (!__builtin_cpu_supports("avx2")) return skipped;
#endif
  const Data data = seeded_data();
  const Results plain = run<double>(lockstep::branching, data);
  int failures = 0;
  const auto check = [&](const char* name, const Results& results) {
    if (results == plain) return;
    std::printf("%s differs from the plain loop\n", name);
    ++failures;
  };
  check("skipping", run<double>(lockstep::skipping, data));
  check("wider", run<double>(lockstep::wider, data));
  check("wide, for float", run<float>(lockstep::wide, data));
  return failures;
}
