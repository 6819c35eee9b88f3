// The drop-in library in a program of its own: threads, forks, settings and messages.

#include <string>

#include "support/programs.hpp"

namespace lockstep::test {
namespace {

/// What it has printed.
std::string blas_caller(const std::string& situation, const std::string& settings) {
  const Outcome outcome = run(Folder(), "lockstep_blas_caller " + situation, settings);
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "");
  return outcome.err;
}

TEST_SUITE("blas_process") {
  TEST_CASE("it is silent unless it is asked for a log") {
    CHECK(blas_caller("", "") == "");
    const std::string log = blas_caller("", "LOCKSTEP_BLAS_LOG=1 LOCKSTEP_BLAS_ACCURACY=Normwise");
    CHECK(log.starts_with("lockstep: cblas_dgemm NT m=400 n=400 k=400 engine=cpu-"));
    CHECK(occurrences(log, "\n") == 1);
  }

#if defined(LOCKSTEP_HAS_OPENMP)
  TEST_CASE("it takes OMP_NUM_THREADS, also after a fork, but one in a parallel region") {
    const std::string three = "LOCKSTEP_BLAS_LOG=1 OMP_NUM_THREADS=3";
    CHECK(blas_caller("", three) == Has{"threads=3"});
    CHECK(occurrences(blas_caller("in-region", three), "threads=1") == 3);
    CHECK(occurrences(blas_caller("in-region", three + ",2 OMP_MAX_ACTIVE_LEVELS=2"),
                      "threads=2") == 3);
    CHECK(occurrences(blas_caller("after-fork", three), "threads=3") == 5);
  }
#endif

#if defined(LOCKSTEP_OTHER_OPENMP)
  TEST_CASE("it sees the parallel region of a program that another compiler built") {
    const std::string preload = " LD_PRELOAD='" LOCKSTEP_OTHER_OPENMP "'";
    CHECK(blas_caller("", "LOCKSTEP_BLAS_LOG=1 OMP_NUM_THREADS=3" + preload) == Has{"threads=1"});
  }
#endif

  TEST_CASE("its first calls may come from several threads, and its last from an exit handler") {
    CHECK(occurrences(blas_caller("in-threads", "LOCKSTEP_BLAS_LOG=1"), "engine=cpu-") == 4);
    CHECK(occurrences(blas_caller("at-exit", "LOCKSTEP_BLAS_LOG=1"), "engine=cpu-") == 2);
  }

  TEST_CASE("without an xerbla_, it names the wrong argument itself") {
    CHECK(blas_caller("wrongly", "") == "lockstep: cblas_dgemm: lda is 2; it must be at least 3\n");
  }

  TEST_CASE("a caller with 64-bit integers has its own library and names, or is told so") {
    CHECK(run(Folder(), "lockstep_caller64_of_blas64").status == 0);
    CHECK(run(Folder(), "lockstep_caller64_of_blas64 suffixed").status == 0);
    CHECK(run(Folder(), "lockstep_caller64_of_blas suffixed").status == 0);
    const Outcome mismatch = run(Folder(), "lockstep_caller64_of_blas", "ulimit -c 0;");
    CHECK(mismatch.status != 0);
    CHECK(mismatch.err == Has{"use liblockstep_blas64.so"});
    CHECK(run(Folder(), "lockstep_caller_of_blas64 solving", "ulimit -c 0;").err ==
          Has{"use liblockstep_blas.so"});
  }

  TEST_CASE("a wrong setting is named once, and the products are still right") {
    CHECK(blas_caller("at-exit", "LOCKSTEP_BLAS_ACCURACY=fast") ==
          "lockstep: LOCKSTEP_BLAS_ACCURACY is \"fast\", but must be entrywise or normwise; "
          "taking entrywise\n");
    CHECK(blas_caller("", "LOCKSTEP_BLAS_RESIDUES=off") == Has{"must be 1 or 0; taking 1"});
    CHECK(blas_caller("", "LOCKSTEP_BLAS_DEVICE=both") == Has{"must be cpu, gpu or auto"});
    CHECK(blas_caller("", "LOCKSTEP_BLAS_GPU_MIB=4G") == Has{"must be a whole number of MiB"});
    const std::string hidden = "CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 ";
    const std::string warning = blas_caller("at-exit", hidden + "LOCKSTEP_BLAS_DEVICE=gpu");
    CHECK(occurrences(warning, "using the CPU in place of the GPU") == 1);
    CHECK(blas_caller("", hidden + "LOCKSTEP_BLAS_DEVICE=auto") == "");
  }

#if !defined(LOCKSTEP_SANITIZED)  // ASan needs memory of its own
  TEST_CASE("without memory for a workspace, it still computes the product") {
    CHECK(blas_caller("without-memory", "OMP_NUM_THREADS=1") == Has{"using slow loops"});
    CHECK(blas_caller("solving-without-memory", "OMP_NUM_THREADS=1") == Has{"using slow loops"});
  }
#endif

  TEST_CASE("it uses a GPU if asked to, except in the child of a fork") {
    if (!on_gpu()) return;
    const std::string log =
        blas_caller("after-fork", "LOCKSTEP_BLAS_DEVICE=gpu LOCKSTEP_BLAS_LOG=1");
    CHECK(occurrences(log, "engine=") == 4);
    CHECK(occurrences(log, "engine=cpu-") == 2);
    CHECK(log == Has{"the child of a fork"});
    const std::string at_exit =
        blas_caller("at-exit", "LOCKSTEP_BLAS_DEVICE=gpu LOCKSTEP_BLAS_LOG=1");
    CHECK(occurrences(at_exit, "engine=") == 2);
  }
}

}  // namespace
}  // namespace lockstep::test
