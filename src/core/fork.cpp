#include <lockstep/core/detail/fork.hpp>

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace lockstep::detail {
namespace {

/// It lasts as long as the process, and so does its team: a factorisation opens thousands of
/// regions.
class Worker {
 public:
  Worker() { std::thread(&Worker::serve, this).detach(); }

  void run(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [&] { return work_ == nullptr; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return work_ != nullptr; });
      (*work_)();
      work_ = nullptr;
      changed_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
};

thread_local bool has_forked = false;
Worker* worker = nullptr;

[[gnu::constructor]] void watch_for_children() {
  pthread_atfork(nullptr, nullptr, [] {
    has_forked = true;
    worker = nullptr;  // its thread has stayed with the parent
  });
}

}  // namespace

bool is_forked_thread() { return has_forked; }

bool run_on_fresh_thread(const std::function<void()>& work) {
  try {
    if (worker == nullptr) worker = new Worker;
  } catch (const std::exception&) {
    return false;
  }
  worker->run(work);
  return true;
}

}  // namespace lockstep::detail
