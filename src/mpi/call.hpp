#pragma once

#include <memory>

#include "dense/lu/checks.hpp"
#include "mpi/node.hpp"

namespace lockstep::detail::mpi {

/// The whole of a distributed matrix, for checks of its shape.
inline Footprint shape_of(const Layout& layout) {
  return {nullptr, 1, layout.rows, 1, layout.cols, 0};
}

/// The start of a routine: each rank checks its own arguments, and then all agree.
template <class T>
class Call {
 public:
  Call(const Context<T>& context, const char* routine)
      : context_(context), agreement_(communicator_of(context.grid), Checks(routine)) {}

  [[nodiscard]] const Checks& checks() const { return agreement_.checks(); }
  [[nodiscard]] Agreement& agreement() { return agreement_; }

  /// `check` returns the Node's panel. If this returns, it has run to its end on every rank.
  Node<T>& begin(const std::function<Footprint()>& check) {
    agreement_.attempt([&] {
      agreement_.expect_same_bits("the scalar type", type_letter<T>);
      const Footprint panel = check();
      const lu::Tools<T> tools = context_.tools();
      checks().options(tools.options);
      node_ = std::make_unique<Node<T>>(agreement_, tools, context_.staging, panel);
    });
    agreement_.settle();
    return *node_;
  }

  Op op(const char* argument, const char* letter) {
    const Op chosen = checks().op(argument, letter);
    agreement_.expect_same_bits(argument, chosen);
    return chosen;
  }

  template <class U>
  Dealt<U> admit(const std::string& name, const Spread<U>& matrix) {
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
      checks().refuse(name + "'s local View is " + dimensions(local.rows, local.cols) +
                      "; it must be at least " + dimensions(own.rows, own.cols));
    }
    return {rows, cols, own};
  }

  template <class U, class Int>
  Dealt<U> admit_for_lu(const Spread<U>& a, const lu::Pivots<Int>& pivots) {
    const Dealt<U> dealt = admit("A", a);
    if (a.layout.row_block != a.layout.col_block) {
      checks().refuse("A has blocks of " + dimensions(a.layout.row_block, a.layout.col_block) +
                      "; they must be square");
    }
    lu::check_pivots(checks(), shape_of(a.layout), pivots.footprint());
    return dealt;
  }

 private:
  const Context<T>& context_;
  Agreement agreement_;
  std::unique_ptr<Node<T>> node_;
};

}  // namespace lockstep::detail::mpi
