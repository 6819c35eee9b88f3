#pragma once

#include <memory>
#include <type_traits>

#include "dense/factor/checks.hpp"
#include "mpi/node.hpp"

namespace lockstep::detail::mpi {

/// The whole of a distributed matrix, for checks of its shape.
inline Footprint shape_of(const Layout& layout) {
  return {nullptr, 1, layout.rows, 1, layout.cols, 0};
}

template <class T>
MPI_Datatype datatype() {
  constexpr bool is_single = std::is_same_v<RealOf<T>, float>;
  if (is_complex<T>) return is_single ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
  return is_single ? MPI_FLOAT : MPI_DOUBLE;
}

/// A routine, in phases that each end on all ranks or throw on all. Whatever may fail, an
/// allocation too, belongs in one.
template <class T>
class Call {
 public:
  Call(const GridContext<T>& context, const char* routine)
      : context_(context),
        routine_(routine),
        agreement_(communicator_of(context.grid), Checks(routine)),
        messenger_(communicator_of(context.grid), datatype<T>()) {}

  [[nodiscard]] const Checks& checks() const { return agreement_.checks(); }
  [[nodiscard]] Agreement& agreement() { return agreement_; }

  /// Each rank checks its own arguments. `check` returns the Node's panel.
  template <class Check>
  void begin(const Check& check) {
    agreement_.attempt([&] {
      agreement_.expect_same_bytes("the routine that is called",
                                   std::as_bytes(std::span(routine_)));
      agreement_.expect_same_bits("the scalar type", type_letter<T>);
      if (context_.fault) std::rethrow_exception(context_.fault);
      const Footprint panel = check();
      const Context<T> local = context_.local();
      checks().options(local.options);
      refuse_capture(local.queue, std::string(routine_).c_str());
      messenger_.prepare();
      node_ = std::make_unique<Node<T>>(agreement_, messenger_, local, context_.staging, panel);
    });
    agreement_.settle();
  }

  /// Returns what work(node) does.
  template <class Work>
  auto run(const Work& work) {
    std::invoke_result_t<Work, Node<T>&> result{};
    try {
      try {
        const bool has_ended = agreement_.attempt([&] {
          result = work(*node_);
          node_->wait();
        });
        if (!has_ended) messenger_.raise_alarm();
      } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): settling tells why
      }
      agreement_.settle();
    } catch (...) {
      node_->come_to_rest();
      messenger_.drain();
      throw;
    }
    messenger_.close();
    return result;
  }

  Op op(const char* argument, const char* letter) {
    const Op chosen = checks().op(argument, letter);
    agreement_.expect_same_bits(argument, chosen);
    return chosen;
  }

  template <class U>
  DistributedMatrix<U> admit(const std::string& name, const Spread<U>& matrix) {
    const auto& [layout, local] = matrix;
    const std::string fault = fault_of(layout, context_.grid);
    if (!fault.empty()) checks().refuse(name + " " + fault);
    agreement_.expect_same(name + "'s number of rows", layout.rows);
    agreement_.expect_same(name + "'s number of columns", layout.cols);
    agreement_.expect_same(name + "'s row_block", layout.row_block);
    agreement_.expect_same(name + "'s col_block", layout.col_block);
    agreement_.expect_same(name + "'s row_source", layout.row_source);
    agreement_.expect_same(name + "'s col_source", layout.col_source);

    const Axis rows = row_axis(layout, context_.grid);
    const Axis cols = col_axis(layout, context_.grid);
    const Matrix<U> own{local.data, rows.count(), cols.count(), local.strides};
    if (!is_empty(own) && (local.rows < own.rows || local.cols < own.cols)) {
      checks().refuse("{}'s local View is {}; it must be at least {}", name,
                      dimensions(local.rows, local.cols), dimensions(own.rows, own.cols));
    }
    return {rows, cols, own};
  }

  bool is_lower(const char* uplo) {
    const bool chosen = checks().is_lower(uplo);
    agreement_.expect_same_bits("uplo", chosen);
    return chosen;
  }

  template <class U>
  DistributedMatrix<U> admit_for_factors(const Spread<U>& a) {
    const DistributedMatrix<U> admitted = admit("A", a);
    if (a.layout.row_block != a.layout.col_block) {
      checks().refuse("A has blocks of " + dimensions(a.layout.row_block, a.layout.col_block) +
                      "; they must be square");
    }
    return admitted;
  }

  template <class U, class Int>
  DistributedMatrix<U> admit_for_lu(const Spread<U>& a, const lu::Pivots<Int>& pivots) {
    const DistributedMatrix<U> admitted = admit_for_factors(a);
    lu::check_pivots(checks(), shape_of(a.layout), pivots.footprint());
    return admitted;
  }

 private:
  const GridContext<T>& context_;
  std::string_view routine_;
  Agreement agreement_;
  Messenger messenger_;
  std::unique_ptr<Node<T>> node_;
};

}  // namespace lockstep::detail::mpi
