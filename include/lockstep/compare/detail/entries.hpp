#pragma once

// The part of a Report that needs no Kokkos.

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/queue.hpp>
#include <lockstep/flow/detail/comparison.hpp>
#include <lockstep/flow/profile_report.hpp>

namespace lockstep::perf {
struct Record;
}

namespace lockstep::detail {

/// A user's kernel, with its data.
struct Entry {
  struct Output {
    Comparison::Column values;
    double epsilon;  ///< of its type; 0 for integers
  };

  std::string workload;
  std::string input;
  Queue queue;
  std::string kokkos_space;
  Index elements;
  std::size_t input_bytes;
  std::size_t output_bytes;

  /// The first is the baseline, and the last chooses by timing.
  std::vector<std::string> variants;

  // Each of these waits.
  std::function<void()> spoil_outputs;
  std::function<void(const std::string& variant, const std::string& tuning_label)> run;
  std::function<std::vector<Output>()> fetch_outputs;
  std::function<std::string(const std::string& tuning_label)> let_choose;  ///< returns the choice
  std::function<Profile()> profile;  ///< at a width of 32; it may be empty
};

class Entries {
 public:
  explicit Entries(int kokkos_version);
  ~Entries();

  void add(const Entry& entry);
  [[nodiscard]] bool ok() const;
  void save(const std::string& path) const;
  void print(std::ostream& out) const;

 private:
  std::unique_ptr<perf::Record> record_;
};

}  // namespace lockstep::detail
