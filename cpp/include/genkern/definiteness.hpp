#pragma once

namespace genkern {

enum class Definiteness {
  infinitely_divisible,
  positive,
  conditionally_positive,
  negative,
  unknown
};

/// The value of every sample against itself.
enum class Diagonal { unknown, zero, one };

/// What is proved about a kernel or a divergence on all valid samples.
struct Guarantee {
  Definiteness definiteness = Definiteness::unknown;
  bool symmetric = true;
  bool nonnegative = false;
  Diagonal diagonal = Diagonal::unknown;
  /// Infinite values are answers, not overflows.
  bool unbounded = false;
  /// A value may depend on the order of the bins, or on one that is empty in both samples.
  bool feels_unused_bins = false;

  bool divisible() const { return definiteness == Definiteness::infinitely_divisible; }
  bool positive() const { return divisible() || definiteness == Definiteness::positive; }
  bool conditionally_positive() const {
    return positive() || definiteness == Definiteness::conditionally_positive;
  }
  bool negative() const { return definiteness == Definiteness::negative; }
};

namespace detail {

/// The square of a Hilbertian metric.
inline constexpr Guarantee hilbertian{Definiteness::negative, true, true, Diagonal::zero};
inline constexpr Guarantee positive_definite{Definiteness::positive};
inline constexpr Guarantee positive_valued{Definiteness::positive, true, true};

constexpr Guarantee feeling_unused_bins(Guarantee g, bool feels = true) {
  g.feels_unused_bins = g.feels_unused_bins || feels;
  return g;
}

/// Marks the member `distances(Induced, x, y, request)` of a kernel that has a formula for
/// k(x, x) + k(y, y) - 2 k(x, y) in which nothing cancels.
struct Induced {};

constexpr Definiteness proved(bool condition, Definiteness claim) {
  return condition ? claim : Definiteness::unknown;
}

}  // namespace detail
}  // namespace genkern
