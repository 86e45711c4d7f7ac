// Numbers with the digits of a double and an exponent that does not run out. They are slow, and
// serve only where a norm has left the range of a double.
#pragma once

#include <algorithm>
#include <cmath>

namespace genkern::detail {

class Wide {
 public:
  /// value * 2^exponent, for a whole exponent.
  Wide(double value = 0, double exponent = 0) : fraction_(value) {
    if (value == 0 || !std::isfinite(value)) return;
    int own = 0;
    fraction_ = std::frexp(value, &own);
    exponent_ = exponent + own;
  }

  /// 2^power
  static Wide exp2(double power) {
    if (!std::isfinite(power)) return std::exp2(power);
    return {std::exp2(power - std::floor(power)), std::floor(power)};
  }
  static Wide exp(double power) { return exp2(power * 1.4426950408889634); }

  /// The nearest double.
  double value() const { return over(0); }
  bool is_infinite() const { return std::isinf(fraction_); }
  double log() const { return std::log(fraction_) + exponent_ * 0.6931471805599453; }

  /// NaN for a fractional power of a negative number.
  Wide pow(double power) const {
    if (power == 0 || fraction_ == 0 || !std::isfinite(fraction_))
      return std::pow(fraction_, power);
    const double sign = fraction_ < 0 ? std::pow(-1.0, power) : 1;
    return exp2(power * std::log2(std::abs(fraction_))) * exp2(power * exponent_) * sign;
  }

  friend Wide operator*(Wide a, Wide b) {
    return {a.fraction_ * b.fraction_, a.exponent_ + b.exponent_};
  }

  friend Wide operator+(Wide a, Wide b) {
    if (a.fraction_ == 0 || b.fraction_ == 0) return a.fraction_ == 0 ? b : a;
    const double exponent = (std::max)(a.exponent_, b.exponent_);
    return {a.over(exponent) + b.over(exponent), exponent};
  }

 private:
  double over(double exponent) const {
    return std::ldexp(fraction_, static_cast<int>(std::clamp(exponent_ - exponent, -2e3, 2e3)));
  }

  double fraction_;
  double exponent_ = 0;
};

}  // namespace genkern::detail
