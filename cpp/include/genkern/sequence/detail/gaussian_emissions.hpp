#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <memory>
#include <utility>
#include <vector>

#include "genkern/sequence/detail/partial_frame.hpp"
#include "genkern/sequence/emissions.hpp"

namespace genkern::detail {

/// A row of `variances` is a diagonal or, if `full`, a whole covariance matrix. Statistics are
/// taken around the present means, so that data far from the origin does not cancel: for each
/// state its weight, then the sums of r, then those of r r' or of its diagonal.
class GaussianEmissions final : public Emissions {
  using Square = Eigen::MatrixXd;

 public:
  GaussianEmissions(RowMatrix means, RowMatrix variances, bool full)
      : means_(std::move(means)), variances_(std::move(variances)), full_(full), d_(means_.cols()) {
    if (means_.size() == 0 || !means_.allFinite()) fail("means must be finite, and not empty");
    if (variances_.rows() != states() || variances_.cols() != (full ? d_ * d_ : d_)) {
      fail("variances must have the shape of means, or hold a square matrix for each state");
    }
    for (Index s = 0; s < states(); ++s) factorize(s);
    by_strip_ = RowMatrix::Zero(full ? 0 : stride() / strip_size * d_, 2 * strip_size);
    for (Index s = 0; !full && s < states(); ++s) {
      for (Index a = 0; a < d_; ++a) {
        by_strip_(s / strip_size * d_ + a, s % strip_size) = means_(s, a);
        by_strip_(s / strip_size * d_ + a, strip_size + s % strip_size) = whiteners_[s](0, a);
      }
    }
  }

  Index states() const override { return means_.rows(); }
  Index width() const override { return d_; }
  Index parameter_count() const override {
    return states() * (d_ + (full_ ? d_ * (d_ + 1) / 2 : d_));
  }
  std::vector<RowMatrix> parameters() const override { return {means_, variances_}; }

  void check(const Sequences& sequences) const override {
    if (sequences.dimension() != d_) {
      fail(sequences.name(), " has frames of dimension ", sequences.dimension(),
           ", but the model has ", d_);
    }
  }

  Emitted emitted(const Sequences& sequences, Index i, Worker& worker) const override {
    const Index length = sequences.length(i);
    const auto table = std::make_shared<EmissionTable>(length, states());
    if (length > 0) write_logs(sequences, i, {0, length}, table->logs(0), worker);
    for (Index t = 0; t < length; ++t) {
      if (sequences.has_gaps() && has_nan(sequences.frame(i, t), d_)) {
        write_partial_logs({sequences.frame(i, t), d_}, table->logs(t));
        worker.spend(16 * variances_.size());
      }
      table->finish(t);
      if (!(table->offset(t) > -5e25)) {
        fail("frame ", t, " of sequence ", i, " of ", sequences.name(),
             " is over 1e13 deviations from ",
             "every state, too far to tell them apart; drop or clip it");
      }
      worker.spend(4 * states());
    }
    return {table, nullptr, length};
  }

  /// A padded row of log densities for each of the steps.
  void write_logs(const Sequences& sequences, Index i, Range steps, double* out,
                  Worker& worker) const {
    for (Index t = steps.begin; t < steps.end; t += 4) {
      const Index count = std::min<Index>(4, steps.end - t);
      double* const rows = out + (t - steps.begin) * stride();
      if (full_) {
        for (Index r = 0; r < count; ++r)
          write_full_distances(sequences.frame(i, t + r), rows + r * stride());
      } else {
        write_diagonal_distances(sequences.frame(i, t), count, rows);
      }
      for (Index r = 0; r < count; ++r) {
        for (Index s = 0; s < states(); ++s) {
          double& value = rows[r * stride() + s];
          value = std::isnan(value) ? -infinity : log_factors_[s] - value / 2;
        }
      }
      worker.spend(variances_.size());
    }
  }

  void sample(Index state, Random& random, double* out) const override {
    const RowMatrix& whitener = whiteners_[state];
    for (Index k = 0; k < d_; ++k) {
      out[k] = random.normal();
      for (Index j = 0; full_ && j < k; ++j) out[k] -= whitener(k, j) * out[j];
      out[k] /= whitener(full_ ? k : 0, k);
    }
    for (Index k = 0; k < d_; ++k) out[k] += means_(state, k);
  }

  RowMatrix zero_statistics() const override {
    return RowMatrix::Zero(states(), 1 + d_ + variances_.cols());
  }

  void add_statistics(const Sequences& sequences, Index i, Range steps, const double* posteriors,
                      RowMatrix& statistics, Worker& worker) const override {
    const auto posterior = [&](Index t) { return posteriors + (t - steps.begin) * stride(); };
    Index first = steps.begin;
    for (Index t = first; sequences.has_gaps() && t < steps.end; ++t) {
      if (!has_nan(sequences.frame(i, t), d_)) continue;
      if (t > first)
        add_whole_frames(sequences, i, {first, t}, posterior(first), statistics, worker);
      add_partial_frame({sequences.frame(i, t), d_}, posterior(t), statistics);
      worker.spend(16 * variances_.size());
      first = t + 1;
    }
    add_whole_frames(sequences, i, {first, steps.end}, posterior(first), statistics, worker);
  }

  /// The means of all states, then their standard deviations or their covariances' lower triangles.
  void write_scores(const RowMatrix& statistics, double* out) const override {
    double* spread = out + states() * d_;
    for (Index s = 0; s < states(); ++s) {
      const double weight = statistics(s, 0);
      const double* const first = &statistics(s, 1);
      if (!full_) {
        for (Index a = 0; a < d_; ++a) {
          *out++ = first[a] / variances_(s, a);
          *spread++ = (first[d_ + a] / variances_(s, a) - weight) / std::sqrt(variances_(s, a));
        }
        continue;
      }
      const Square precision = whiteners_[s].transpose().lazyProduct(whiteners_[s]);
      const Square half = precision.lazyProduct(square(first + d_));
      const Square gradient = half.lazyProduct(precision) - weight * precision;
      for (Index a = 0; a < d_; ++a) {
        *out++ = precision.col(a).dot(Eigen::Map<const Eigen::VectorXd>(first, d_));
        for (Index b = 0; b <= a; ++b) *spread++ = gradient(a, b) * (a == b ? 0.5 : 1);
      }
    }
  }

  Ptr maximize(const RowMatrix& statistics, const Regularization& regularization) const override {
    if (static_cast<Index>(regularization.variance_floors.size()) != d_) {
      fail("there must be one variance floor for each dimension");
    }
    for (const double floor : regularization.variance_floors)
      require_positive("a variance floor", floor);
    const Eigen::Map<const Eigen::RowVectorXd> floors(regularization.variance_floors.data(), d_);
    RowMatrix means = means_;
    RowMatrix variances = variances_;
    for (Index s = 0; s < states(); ++s) {
      if (statistics(s, 0) < 1e-10) continue;  // never visited
      const Eigen::RowVectorXd moments = statistics.row(s) / statistics(s, 0);
      const Eigen::RowVectorXd shift = moments.segment(1, d_);
      means.row(s) += shift;
      if (full_) {
        const Square covariance = square(&moments[1 + d_]) - shift.transpose().lazyProduct(shift);
        variances.row(s) = floored(covariance, floors.cwiseSqrt()).reshaped();
      } else {
        variances.row(s) = (moments.tail(d_) - shift.cwiseAbs2()).cwiseMax(floors);
      }
    }
    return std::make_shared<GaussianEmissions>(means, variances, full_);
  }

 private:
  Index stride() const { return round_up(states(), strip_size); }

  void write_partial_logs(PartialFrame frame, double* out) const {
    for (Index s = 0; s < states(); ++s) {
      out[s] =
          frame.is_blank() ? 0 : frame.condition(&means_(s, 0), whiteners_[s], log_factors_[s]);
      if (std::isnan(out[s])) out[s] = -infinity;
    }
  }

  void add_partial_frame(PartialFrame frame, const double* weights, RowMatrix& statistics) const {
    for (Index s = 0; !frame.is_blank() && s < states(); ++s) {
      if (weights[s] == 0) continue;
      frame.condition(&means_(s, 0), whiteners_[s], log_factors_[s]);
      frame.add_moments(weights[s], whiteners_[s], &statistics(s, 1), &statistics(s, 1 + d_));
      statistics(s, 0) += weights[s];
    }
  }

  void add_whole_frames(const Sequences& sequences, Index i, Range steps, const double* posteriors,
                        RowMatrix& statistics, Worker& worker) const {
    const double* const frames = sequences.frame(i, steps.begin);
    for (Index s = 0; s < states(); ++s) {
      const double* const mean = &means_(s, 0);
      double* const first = &statistics(s, 1);
      double* const second = first + d_;
      Index done = 0;
      for (; !full_ && done + 4 * lanes<double> <= d_; done += 4 * lanes<double>) {
        add_diagonal_moments<4>(frames + done, steps.size(), posteriors + s, mean + done,
                                first + done, second + done);
      }
      for (; !full_ && done + lanes<double> <= d_; done += lanes<double>) {
        add_diagonal_moments<1>(frames + done, steps.size(), posteriors + s, mean + done,
                                first + done, second + done);
      }
      double total = 0;
      for (Index t = 0; t < steps.size(); ++t) total += posteriors[t * stride() + s];
      statistics(s, 0) += total;
      for (Index t = 0; done < d_ && t < steps.size(); ++t) {
        const double weight = posteriors[t * stride() + s];
        const double* const x = frames + t * d_;
        for (Index a = done; weight != 0 && a < d_; ++a) {
          const double weighted = weight * (x[a] - mean[a]);
          first[a] += weighted;
          if (!full_) second[a] += weighted * (x[a] - mean[a]);
          for (Index b = 0; full_ && b < d_; ++b) second[a * d_ + b] += weighted * (x[b] - mean[b]);
        }
      }
      worker.spend(steps.size() * variances_.cols());
    }
  }

  void write_full_distances(const double* frame, double* out) const {
    for (Index s = 0; s < states(); ++s) {
      const auto residual = Eigen::Map<const Eigen::RowVectorXd>(frame, d_) - means_.row(s);
      out[s] = 0;
      for (Index k = 0; k < d_; ++k) {
        const double whitened = whiteners_[s].row(k).head(k + 1).dot(residual.head(k + 1));
        out[s] += whitened * whitened;
      }
    }
  }

  /// Up to four frames against a strip of states at a time.
  void write_diagonal_distances(const double* frames, Index count, double* out) const {
    for (Index s = 0; s < stride(); s += strip_size) {
      const double* const row = &by_strip_(s / strip_size * d_, 0);
      Doubles sums[4][2] = {};
      for (Index a = 0; a < d_; ++a) {
        GENKERN_UNROLL
        for (int k = 0; k < 8; ++k) {
          const double* const mean = row + a * 2 * strip_size + k % 2 * lanes<double>;
          const double x = frames[std::min<Index>(k / 2, count - 1) * d_ + a];
          const Doubles u = (x - load(mean)) * load(mean + strip_size);
          sums[k / 2][k % 2] += u * u;
        }
      }
      GENKERN_UNROLL
      for (int k = 0; k < 8; ++k) {
        if (k / 2 < count)
          store(out + k / 2 * stride() + s + k % 2 * lanes<double>, sums[k / 2][k % 2]);
      }
    }
  }

  /// So many packs of dimensions over all the frames.
  template <int Packs>
  void add_diagonal_moments(const double* frames, Index count, const double* weights,
                            const double* mean, double* first, double* second) const {
    Doubles sums[Packs] = {};
    Doubles squares[Packs] = {};
    const Index step = stride();
    for (Index t = 0; t < count; ++t) {
      GENKERN_UNROLL
      for (int k = 0; k < Packs; ++k) {
        const Doubles residual =
            load(frames + t * d_ + k * lanes<double>) - load(mean + k * lanes<double>);
        const Doubles weighted = weights[t * step] * residual;
        sums[k] += weighted;
        squares[k] += weighted * residual;
      }
    }
    GENKERN_UNROLL
    for (int k = 0; k < Packs; ++k) {
      store(first + k * lanes<double>, load(first + k * lanes<double>) + sums[k]);
      store(second + k * lanes<double>, load(second + k * lanes<double>) + squares[k]);
    }
  }

  Eigen::Map<const Square> square(const double* values) const { return {values, d_, d_}; }

  /// Raises eigenvalues to 1 in units of the floors, which is the constrained maximum.
  static Square floored(const Square& covariance, const Eigen::RowVectorXd& roots) {
    const Square units = roots.transpose().lazyProduct(roots);
    const Eigen::SelfAdjointEigenSolver<Square> solver(Square(covariance.cwiseQuotient(units)));
    // Past this condition number the result might not factorise.
    const double least = (std::max)(1.0, 1e-13 * solver.eigenvalues().maxCoeff());
    const Square factor =
        solver.eigenvectors() * solver.eigenvalues().cwiseMax(least).cwiseSqrt().asDiagonal();
    return factor.lazyProduct(factor.transpose()).cwiseProduct(units);
  }

  void factorize(Index s) {
    bool valid = variances_.row(s).allFinite();
    if (full_) {
      const Square covariance = square(&variances_(s, 0));
      const Eigen::LLT<Square> factor(covariance);
      valid = valid && factor.info() == Eigen::Success &&
              covariance.isApprox(covariance.transpose(), 1e-6);
      whiteners_.emplace_back(Square(factor.matrixL().solve(Square::Identity(d_, d_))));
    } else {
      valid = valid && (variances_.row(s).array() > 0).all();
      whiteners_.emplace_back(variances_.row(s).cwiseSqrt().cwiseInverse());
    }
    if (!valid) {
      fail("the variances of state ", s, " are not ",
           full_ ? "symmetric positive definite" : "positive", "; add a floor to them");
    }
    double log_factor = -0.5 * static_cast<double>(d_) * std::log(2 * pi);
    for (Index k = 0; k < d_; ++k) log_factor += std::log(whiteners_[s](full_ ? k : 0, k));
    log_factors_.push_back(log_factor);
  }

  RowMatrix means_;
  RowMatrix variances_;
  bool full_;
  Index d_;
  std::vector<RowMatrix> whiteners_;  // inverse Cholesky factors, or one row of inverse deviations
  std::vector<double> log_factors_;
  RowMatrix by_strip_;  // for each strip of states and dimension: means, then inverse deviations
};

}  // namespace genkern::detail
