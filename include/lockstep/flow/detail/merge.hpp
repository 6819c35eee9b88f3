#pragma once

// Derives the reduced equation of a branch from its arms, at compile time.
//
//   1. Arms of one shape become one arm, on selected operands.
//   2. A costly call that several arms can make next is made once, on selected operands, and its
//      result replaces it in each of them. This repeats until no costly call is left.
//   3. The cheap remainders are evaluated, and one is selected.
//
// Each element sees just the operations of its own arm, so nothing is rounded differently.
// Large locals are not const, because GCC would then keep them in memory.

#include <climits>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/operations.hpp>

namespace lockstep::detail {

/// An arm's value or expression, and the lanes that take the arm. No lane takes two.
template <class Condition, class T>
struct Outcome {
  Condition taken;
  T value;
};
template <class Condition, class T>
LOCKSTEP_FLAT auto arm_outcome(Condition taken, const T& value) {
  return Outcome<Condition, T>{taken, value};
}

/// Each lane's own value. A lane that takes none of these arms gets the last one's.
template <class First, class... Rest>
LOCKSTEP_FLAT auto select_among(const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first.value;
  } else {
    return blend(first.taken, first.value, select_among(rest...));
  }
}

/// What `Tree` asks for. A call is named by the type that it has once its operands are leaves, and
/// it is ready when no other call lies below it.
template <class Tree>
struct Calls {
  static constexpr bool any = false;
  template <class Call>
  static constexpr int count = 0;
  template <class Call>
  static constexpr bool ready = false;
};
template <class Op, class... Operands>
struct Calls<Node<Op, Operands...>> {
  using Root = Node<Op, Leaf<typename Operands::Value>...>;
  static constexpr bool below = (Calls<Operands>::any || ...);
  static constexpr bool any = below || Op::cost > 0;
  template <class Call>
  static constexpr int count =
      (Calls<Operands>::template count<Call> + ... + std::is_same_v<Call, Root>);
  template <class Call>
  static constexpr bool ready =
      below ? (Calls<Operands>::template ready<Call> || ...) : std::is_same_v<Call, Root>;
};

/// The arm with the most calls of a kind sets how many are needed. A call that goes ahead without
/// such an arm is therefore an extra one.
template <class Call, class... Arms>
inline constexpr bool is_premature = [] {
  int most = 0;
  for (const int count : {Calls<Arms>::template count<Call>...}) most = count > most ? count : most;
  return ((Calls<Arms>::template count<Call> == most && !Calls<Arms>::template ready<Call>) || ...);
}();

template <class Call, int Waste>
struct Candidate {
  using type = Call;
  template <class Other, int OtherWaste>
  auto operator|(Candidate<Other, OtherWaste>) const
      -> std::conditional_t<(OtherWaste < Waste), Candidate<Other, OtherWaste>, Candidate>;
};

/// The ready call in `Tree` that wastes least.
template <class Tree, class... Arms>
struct NextCall {
  using Best = Candidate<void, INT_MAX>;
};
template <class Op, class... Operands, class... Arms>
struct NextCall<Node<Op, Operands...>, Arms...> {
  using Own = Calls<Node<Op, Operands...>>;
  using Root = typename Own::Root;
  using Best = std::conditional_t<Own::any && !Own::below,
                                  Candidate<Root, is_premature<Root, Arms...> ? Op::cost : 0>,
                                  decltype((typename NextCall<Operands, Arms...>::Best{} | ...))>;
};

/// The first ready `Call` in a tree, with its operands evaluated.
template <class Call, class Op, class... Operands>
LOCKSTEP_FLAT Call find_call(const Node<Op, Operands...>& tree) {
  if constexpr (Calls<Node<Op, Operands...>>::below) {
    constexpr auto first = position_of_true<0, Calls<Operands>::template ready<Call>...>;
    return find_call<Call>(item<first>(tree.operands));
  } else {
    return tree.operands.unpack(
        [](const Operands&... each) { return node<Op>(as_expression(expression_value(each))...); });
  }
}

/// The tree with `result` in the place of that call, if it has one and is `OnPath`.
template <class Call, bool OnPath = true, class Tree>
LOCKSTEP_FLAT auto replace_call(const Tree& tree, const typename Call::Value& result) {
  if constexpr (!OnPath || !Calls<Tree>::template ready<Call>) {
    return tree;
  } else if constexpr (!Calls<Tree>::below) {
    return as_expression(result);
  } else {
    return replace_below<Call>(tree, result,
                               std::make_index_sequence<decltype(tree.operands)::size>{});
  }
}
template <class Call, class Op, class... Operands, std::size_t... I>
LOCKSTEP_FLAT auto replace_below(const Node<Op, Operands...>& tree,
                                 const typename Call::Value& result,
                                 std::index_sequence<I...> /*operands*/) {
  constexpr auto first = position_of_true<0, Calls<Operands>::template ready<Call>...>;
  return node<Op>(replace_call < Call, I == first > (item<I>(tree.operands), result)...);
}

/// A user's function may hold a loop, which would not end on the operands of other arms' lanes.
template <class Condition, class Tree>
LOCKSTEP_FLAT auto value_where([[maybe_unused]] Condition taken, const Tree& tree) {
  if constexpr (calls_user<Tree>) {
    using Bare = decltype(bare_condition(taken));
    return where(bare_condition(taken), [&] {
      if constexpr (is_masked<Bare>) LiveLanes<typename Bare::Group>::assign_everywhere();
      return expression_value(tree);
    });
  } else {
    return expression_value(tree);
  }
}

template <class Condition, class... Arms>
LOCKSTEP_FLAT auto share_calls(const Outcome<Condition, Arms>&... arms) {
  if constexpr ((Calls<Arms>::any + ...) < 2) {
    return select_among(arm_outcome(arms.taken, value_where(arms.taken, arms.value))...);
  } else {
    using Call = typename decltype((typename NextCall<Arms, Arms...>::Best{} | ...))::type;
    const auto call_for = [](const auto&... sharers) {
      return value_where(
          (bare_condition(sharers.taken) || ...),
          select_among(arm_outcome(sharers.taken, find_call<Call>(sharers.value))...));
    };
    auto result = with_those<Calls<Arms>::template ready<Call>...>(call_for, arms...);
    return share_calls(arm_outcome(arms.taken, replace_call<Call>(arms.value, result))...);
  }
}

/// Unites the arms that are like the first, and puts them last. `Left` arms await that.
template <std::size_t Left, class First, class... Rest>
LOCKSTEP_FLAT auto unite_shapes(const First& first, const Rest&... rest) {
  if constexpr (Left == 0) {
    return share_calls(first, rest...);
  } else {
    const auto unite = [&](const auto&... alike) {
      return arm_outcome((first.taken || ... || alike.taken), select_among(first, alike...));
    };
    auto united = with_those<std::is_same_v<First, Rest>...>(unite, rest...);
    constexpr std::size_t count = (1 + ... + std::is_same_v<First, Rest>);
    const auto go_on = [&](const auto&... others) {
      return unite_shapes<(Left > count ? Left - count : 0)>(others..., united);
    };
    return with_those<!std::is_same_v<First, Rest>...>(go_on, rest...);
  }
}

template <class Condition, class... Arms>
[[gnu::flatten]] LOCKSTEP_FLAT auto merge(const Outcome<Condition, Arms>&... arms) {
  if constexpr ((is_expression<Arms> || ...)) {
    return unite_shapes<sizeof...(Arms)>(arms...);
  } else {
    return select_among(arms...);
  }
}

}  // namespace lockstep::detail
