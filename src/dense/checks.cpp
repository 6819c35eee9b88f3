#include "dense/checks.hpp"

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/strassen_table.hpp>

namespace lockstep::detail {

using std::to_string;

std::string dimensions(Index rows, Index cols) { return to_string(rows) + " x " + to_string(cols); }

std::string Checks::message(const std::string& cause) const {
  return std::string("lockstep::") + routine_ + ": " + cause;
}

void Checks::refuse(const std::string& cause) const { throw Error(message(cause)); }

int Checks::choice(const char* argument, const char* text, std::string_view letters) const {
  const char first = text == nullptr ? '\0' : text[0];
  const bool is_small = first >= 'a' && first <= 'z';
  const std::size_t found = letters.find(is_small ? static_cast<char>(first - 'a' + 'A') : first);
  if (found != std::string_view::npos) return static_cast<int>(found);

  std::string choices;
  for (const char letter : letters) {
    choices += letter == letters.front() ? "" : letter == letters.back() ? " or " : ", ";
    choices += {'"', letter, '"'};
  }
  refuse(std::string(argument) + " is " +
         (text == nullptr ? "null" : '"' + std::string(text) + '"') + "; it must be " + choices);
}

void Checks::memory(std::initializer_list<Named> read, std::initializer_list<Named> written) const {
  for (const auto& list : {read, written}) {
    for (const auto& [name, array] : list) {
      if (array.data != nullptr || array.rows == 0 || array.cols == 0 || array.layers == 0) {
        continue;
      }
      refuse(std::string(name) + " is " + dimensions(array.rows, array.cols) +
             " but has no memory");
    }
  }
  for (const Named& each : written) {
    const Footprint& array = each.array;
    if (overlaps_itself(array)) {
      refuse(std::string(each.name) + "'s strides, " +
             (array.layers > 1 ? to_string(array.layer_stride) + ", " : "") +
             to_string(array.row_stride) + " and " + to_string(array.col_stride) +
             ", make some of its entries coincide; they must all be distinct");
    }
    const auto keep_apart = [&](const Named& other) {
      if (!overlap(array, other.array)) return;
      refuse(std::string(each.name) + " shares elements with " + other.name +
             "; they must be disjoint");
    };
    for (const Named& other : read) keep_apart(other);
    for (const Named* other = written.begin(); other != &each; ++other) keep_apart(*other);
  }
}

Shape Checks::product(Op op_a, Op op_b, const Footprint& a, const Footprint& b,
                      const Footprint& c) const {
  const Index m = op_a == Op::none ? a.rows : a.cols;
  const Index k = op_a == Op::none ? a.cols : a.rows;
  const Index b_rows = op_b == Op::none ? b.rows : b.cols;
  const Index n = op_b == Op::none ? b.cols : b.rows;
  if (b_rows != k) {
    refuse("op(A) is " + dimensions(m, k) + " and op(B) is " + dimensions(b_rows, n) +
           "; op(B) must have " + to_string(k) + " rows");
  }
  if (c.rows != m || c.cols != n) {
    refuse("C is " + dimensions(c.rows, c.cols) + "; it must be " + dimensions(m, n) +
           ", like op(A) * op(B)");
  }
  return {m, n, k};
}

void Checks::square(const Footprint& a) const {
  if (a.rows != a.cols) refuse("A is " + dimensions(a.rows, a.cols) + "; it must be square");
}

void Checks::options(const GemmOptions& options) const {
  const int depth = options.strassen_depth;
  if (depth < 0 || depth > max_strassen_depth) {
    refuse("strassen_depth is " + to_string(depth) + "; it must be from 1 to " +
           to_string(max_strassen_depth) + ", or 0 to let the library choose");
  }
  if (depth > 0 && options.algorithm != Algorithm::strassen) {
    refuse("strassen_depth is " + to_string(depth) + ", but the algorithm is not strassen");
  }
  if (options.threads < 0 || options.threads > max_threads) {
    refuse("threads is " + to_string(options.threads) + "; it must be from 1 to " +
           to_string(max_threads) + ", or 0 for the execution space's concurrency");
  }
  const Offload& offload = options.offload;
  if (offload.memory > 0 && offload.memory < least_offload_memory) {
    refuse("offload.memory is " + to_string(offload.memory) + " bytes; it must be at least " +
           to_string(least_offload_memory) + ", or 0 to let the library choose");
  }
  if (offload.devices.size() > GpuList::most) {
    refuse("offload.devices has " + to_string(offload.devices.size()) +
           " entries; it may have at most " + to_string(GpuList::most));
  }
  for (const int device : offload.devices.numbers()) {
    if (device < 0) {
      refuse("offload.devices names GPU " + to_string(device) + "; they count from 0");
    }
  }
  if (offload.when != Offload::never && options.algorithm == Algorithm::portable) {
    refuse("the portable algorithm runs on the execution space, and cannot be offloaded");
  }
}

}  // namespace lockstep::detail
