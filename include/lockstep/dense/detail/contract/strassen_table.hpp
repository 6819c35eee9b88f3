#pragma once

namespace lockstep::detail {

inline constexpr int max_strassen_depth = 6;

/// One or two signed quadrants of a matrix. A sign of zero marks an absent second one.
struct Quadrants {
  struct Signed {
    int row = 0;
    int col = 0;
    int sign = 0;

    [[nodiscard]] constexpr int number() const { return row + 2 * col; }
  };
  Signed parts[2];

  [[nodiscard]] constexpr int count() const { return parts[1].sign == 0 ? 1 : 2; }
};

/// One of the seven products: c receives (the sum a) * (the sum b).
struct StrassenStep {
  Quadrants a;
  Quadrants b;
  Quadrants c;
};

// Strassen's own table rather than Winograd's: no sum has more than two terms, which is what lets
// engines fuse them, and its error bound is the smaller. Signs of inputs start with a plus.
// clang-format off
inline constexpr StrassenStep strassen_steps[] = {
    {{{{0, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}, {1, 1, +1}}}},
    {{{{1, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}}},             {{{1, 0, +1}, {1, 1, -1}}}},
    {{{{0, 0, +1}}},             {{{0, 1, +1}, {1, 1, -1}}}, {{{0, 1, +1}, {1, 1, +1}}}},
    {{{{1, 1, +1}}},             {{{1, 0, +1}, {0, 0, -1}}}, {{{0, 0, +1}, {1, 0, +1}}}},
    {{{{0, 0, +1}, {0, 1, +1}}}, {{{1, 1, +1}}},             {{{0, 0, -1}, {0, 1, +1}}}},
    {{{{1, 0, +1}, {0, 0, -1}}}, {{{0, 0, +1}, {0, 1, +1}}}, {{{1, 1, +1}}}},
    {{{{0, 1, +1}, {1, 1, -1}}}, {{{1, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}}}},
};
// clang-format on

}  // namespace lockstep::detail
