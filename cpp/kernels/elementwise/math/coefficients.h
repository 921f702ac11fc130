#pragma once

// Printed by fit.py. Lowest power first; errors are relative, before rounding.

#include <array>

namespace tensorlane::kernels::math {

template <class T>
struct Fits;

template <>
struct Fits<float> {
  // e^r - 1 = r + r^2 P(r), for |r| <= ln(2) / 2, within 2^-26.2.
  static constexpr std::array kExp = {0.49999997F, 0.166665435F, 0.0416672006F, 0.00836658105F,
                                      0.00138824957F};
  // 2 atanh(s) = 2 s + s^3 P(s^2), for |s| <= 3 - sqrt(8), within 2^-30.2.
  static constexpr std::array kLog = {0.666667759F, 0.39977482F, 0.298736483F};
  // sin(r) = r + r^3 P(r^2), for |r| <= pi / 4, within 2^-28.0.
  static constexpr std::array kSin = {-0.166666552F, 0.00833215564F, -0.000195146262F};
  // cos(r) = 1 - r^2 / 2 + r^4 P(r^2), within 2^-33.0.
  static constexpr std::array kCos = {0.0416666456F, -0.00138873095F, 2.44324019e-05F};
  // erf(x) = x + x P(x^2), for |x| <= 1, within 2^-29.6.
  static constexpr std::array kErf = {0.128379166F,   -0.37612626F,     0.112835832F,  -0.0268537197F,
                                      0.00518813496F, -0.000800833805F, 7.8471945e-05F};
  // The normal distribution's tail past x, times e^(x^2 / 2), within 2^-27.2.
  static constexpr std::array kNormalTop = {0.5F, 0.439301133F, 0.183982313F, 0.0408855565F, 0.00415386586F};
  static constexpr std::array kNormalBottom = {1.0F,         1.67648733F,  1.20560288F,
                                               0.471443385F, 0.102491006F, 0.0104120867F};
};

template <>
struct Fits<double> {
  // e^r - 1 = r + r^2 P(r), for |r| <= ln(2) / 2, within 2^-61.7.
  static constexpr std::array kExp = {0.5,
                                      0.16666666666666677,
                                      0.041666666666666505,
                                      0.008333333333321606,
                                      0.0013888888888962878,
                                      0.00019841269886209436,
                                      2.4801587171890864e-05,
                                      2.755724410286321e-06,
                                      2.7557402898132136e-07,
                                      2.5109081812960954e-08,
                                      2.0875341738527698e-09};
  // 2 atanh(s) = 2 s + s^3 P(s^2), for |s| <= 3 - sqrt(8), within 2^-59.5.
  static constexpr std::array kLog = {0.6666666666666735,  0.3999999999940915,  0.2857142874377461,
                                      0.22222198415574843, 0.18183573270043044, 0.1531380337548442,
                                      0.14798598551416156};
  // The same as 2 s + 2/3 s^3 + s^5 P(s^2), within 2^-66.3.
  static constexpr std::array kPreciseLog = {0.40000000000002284, 0.2857142857008663,  0.22222222522380913,
                                             0.18181784140051677, 0.15386768304583215, 0.13256551086387683,
                                             0.1319890024661594};
  // sin(r) = r + r^3 P(r^2), for |r| <= pi / 4, within 2^-57.9.
  static constexpr std::array kSin = {-0.1666666666666663,   0.008333333333322004,    -0.00019841269829494847,
                                      2.755731358742924e-06, -2.5050742281890713e-08, 1.5895903395026658e-10};
  // cos(r) = 1 - r^2 / 2 + r^4 P(r^2), within 2^-63.9.
  static constexpr std::array kCos = {0.041666666666666595,  -0.0013888888888872893,
                                      2.480158728874693e-05, -2.7557314148299733e-07,
                                      2.087569653274643e-09, -1.1358308599905155e-11};
  // atan(t) = t + t^3 P(t^2), for |t| <= tan(pi / 8), within 2^-59.4.
  static constexpr std::array kAtan = {-0.3333333333333319,  0.19999999999952378,  -0.142857142800748,
                                       0.11111110777384563,  -0.09090897583389464, 0.07692057118642191,
                                       -0.06663068880857155, 0.058476333898786224, -0.05038150682973651,
                                       0.03803520214388627,  -0.017875003871075653};
  // erf(x) = x + x P(x^2), for |x| <= 1, within 2^-56.9.
  static constexpr std::array kErf = {
      0.12837916709551256,    -0.37612638903183515,    0.11283791670943971,    -0.026866170643076306,
      0.005223977605821662,   -0.0008548325914735674,  0.00012055293131560091, -1.492470358509267e-05,
      1.6447022194020266e-06, -1.6205463194126032e-07, 1.3707249159176197e-08, -7.772411875032376e-10};
  // The normal distribution's tail past x, times e^(x^2 / 2), within 2^-53.9.
  static constexpr std::array kNormalTop = {0.5,
                                            0.7749614556390261,
                                            0.5941740282941642,
                                            0.2894244937067844,
                                            0.09774084956173648,
                                            0.02363518899321211,
                                            0.004092043554821351,
                                            0.0004908151423866631,
                                            3.7290590332642806e-05,
                                            1.3873398843293538e-06};
  static constexpr std::array kNormalBottom = {1.0,
                                               2.3478074720809077,
                                               2.5616273902996105,
                                               1.714789716886502,
                                               0.7822986886977271,
                                               0.25507025021119967,
                                               0.06046796945270137,
                                               0.01035070571251862,
                                               0.0012337686591020458,
                                               9.347364810336438e-05,
                                               3.4775453805934893e-06};
};

// For float32 results that are worked out in float64.
struct CoarseFits {
  // e^r - 1 = r + r^2 P(r), for |r| <= ln(2) / 2, within 2^-32.0.
  static constexpr std::array kExp = {0.5000000044465807,   0.16666666371508054,   0.04166635964580234,
                                      0.008333388930562336, 0.0013940730303192035, 0.00019846245206966314};
  // 2 atanh(s) = 2 s + s^3 P(s^2), for |s| <= 3 - sqrt(8), within 2^-37.6.
  static constexpr std::array kLog = {0.666666656402271, 0.4000033660775805, 0.2853720564345436,
                                      0.23584322055042437};
};

}  // namespace tensorlane::kernels::math
