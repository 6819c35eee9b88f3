#include "hip/wavefront_model.hpp"

#include <cstddef>

namespace lockstep::test {

template <class Real>
void WavefrontModel<Real>::note(int lane, Real (&d)[4], Real a, Real b) {
  noted_[lane].push_back({d, a, b});
}

template <class Real>
void WavefrontModel<Real>::execute() {
  for (std::size_t number = 0; number < noted_[0].size(); ++number) {
    Operands of[lanes];
    for (int lane = 0; lane < lanes; ++lane) of[lane] = noted_[lane].at(number);
    for (int i = 0; i < 16; ++i) {
      for (int j = 0; j < 16; ++j) {
        const auto [lane, item] = layout_(i, j);
        Real d = of[lane].d[item];
        for (int k = 0; k < 4; ++k) d += of[16 * k + i].a * of[16 * k + j].b;
        of[lane].d[item] = d;
      }
    }
  }
  for (auto& instructions : noted_) instructions.clear();
}

template class WavefrontModel<float>;
template class WavefrontModel<double>;

}  // namespace lockstep::test
