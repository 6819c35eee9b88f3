// A program with no Kokkos and no xerbla_, which multiplies in the situation that its argument
// names. It fails if a product is wrong, and is killed if one hangs.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string_view>
#include <thread>
#include <vector>

#include "blas/interface.hpp"

namespace {

using namespace lockstep::test;

constexpr unsigned patience_seconds = 120;

class Square {
 public:
  explicit Square(int n) : n_(n), a_(static_cast<std::size_t>(n) * n), c_(a_.size()) {
    for (std::size_t e = 0; e < a_.size(); ++e) a_[e] = static_cast<double>(e % n);
  }

  /// A(i, l) = i, so that (A A^T)(i, j) = n i j.
  void multiply() {
    cblas_dgemm(column_major, no_trans, trans, n_, n_, n_, 1, a_.data(), n_, a_.data(), n_, 0,
                c_.data(), n_);
    for (std::size_t e = 0; e < c_.size(); ++e) {
      if (c_[e] != n_ * a_[e] * a_[e / n_]) std::_Exit(1);
    }
  }

 private:
  int n_;
  std::vector<double> a_;
  std::vector<double> c_;
};

void multiply() { Square(400).multiply(); }

/// A = J + n I, with all of J ones, so that A x = 2 n for an x of ones.
class System {
 public:
  explicit System(int n)
      : n_(n), a_(static_cast<std::size_t>(n) * n, 1), b_(n, 2.0 * n), pivots_(n) {
    for (std::size_t e = 0; e < a_.size(); e += n + 1) a_[e] += n;
  }

  void solve() {
    struct {
      int sides = 1;
      int info = -1;
    } beside;  // as Fortran's constants lie
    dgesv_(&n_, &beside.sides, a_.data(), &n_, pivots_.data(), b_.data(), &n_, &beside.info);
    const auto is_one = [](double x) { return std::abs(x - 1) < 1e-12; };
    if (beside.info != 0 || !std::ranges::all_of(b_, is_one)) std::_Exit(1);
  }

 private:
  int n_;
  std::vector<double> a_;
  std::vector<double> b_;
  std::vector<int> pivots_;
};

void multiply_in_child() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(patience_seconds);
    multiply();
    Square(150).multiply();
    System(500).solve();
    std::_Exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  if (status != 0) std::_Exit(1);
}

void use_up_memory() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + 200'000, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

}  // namespace

int main(int argc, char** argv) {
  alarm(patience_seconds);
  const std::string_view situation = argc > 1 ? argv[1] : "";
  if (situation == "in-region") {
#pragma omp parallel num_threads(3)
    multiply();
  } else if (situation == "in-threads") {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) thread = std::jthread(multiply);
  } else if (situation == "after-fork") {
    multiply();
    multiply_in_child();
    multiply();
  } else if (situation == "at-exit") {
    std::atexit(multiply);
    multiply();
  } else if (situation == "without-memory") {
    Square square(700);
    use_up_memory();
    square.multiply();
  } else if (situation == "solving-without-memory") {
    System system(900);
    use_up_memory();
    system.solve();
  } else if (situation == "solving") {
    System(5).solve();
  } else if (situation == "wrongly") {
    cblas_dgemm(row_major, no_trans, no_trans, 2, 2, 3, 1, nullptr, 2, nullptr, 2, 0, nullptr, 2);
  } else {
    multiply();
  }
}
