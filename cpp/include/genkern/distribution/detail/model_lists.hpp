// From vectors of the structs of models.hpp to their records.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "genkern/distribution/detail/model_records.hpp"
#include "genkern/distribution/models.hpp"

namespace genkern::detail {

using BothSides = std::pair<DistributionsPtr, DistributionsPtr>;

/// All get full covariances if any has one. Errors call each a `noun`.
inline BothSides distributions_of(const std::vector<Gaussian>& x, const std::vector<Gaussian>& y,
                                  bool precisions, const char* noun, const Request& request) {
  const Index d = x.empty() && y.empty() ? 1 : (x.empty() ? y : x).front().mean.size();
  check_dimension(d);
  const bool full =
      std::any_of(x.begin(), x.end(), is_full) || std::any_of(y.begin(), y.end(), is_full);
  return for_both(x, y, [&](const std::vector<Gaussian>& side, const char* name) {
    const auto [means, variances] = stacked(side, d, full, noun, name);
    return gaussian_records(means, variances, precisions, name, request);
  });
}

struct Member {
  Family family;
  std::vector<double> parameters;
  Index trials = 1;
};

inline Member member_of(const Bernoulli& model) { return {Family::bernoulli, model.p}; }
inline Member member_of(const Poisson& model) { return {Family::poisson, model.rate}; }
inline Member member_of(const Geometric& model) { return {Family::geometric, model.p}; }
inline Member member_of(const Dirichlet& model) { return {Family::dirichlet, model.concentration}; }
inline Member member_of(const Multinomial& model) {
  return {Family::multinomial, model.p, model.trials};
}
inline Member member_of(const Gamma& model) {
  if (model.shape.size() != model.rate.size()) fail("there must be one rate for each shape");
  Member member{Family::gamma, model.shape};
  member.parameters.insert(member.parameters.end(), model.rate.begin(), model.rate.end());
  return member;
}

template <class Model>
BothSides distributions_of(const std::vector<Model>& x, const std::vector<Model>& y, bool,
                           const char* noun, const Request& request) {
  // Any will do if there are no samples.
  const Member first = x.empty() && y.empty() ? Member{Family::poisson, {1}}
                                              : member_of((x.empty() ? y : x).front());
  return for_both(x, y, [&](const std::vector<Model>& side, const char* name) {
    RowMatrix rows(side.size(), first.parameters.size());
    for (Index i = 0; i < rows.rows(); ++i) {
      const Member member = member_of(side[i]);
      if (member.parameters.size() != first.parameters.size() || member.trials != first.trials) {
        fail(noun, " ", i, " of ", name,
             " differs from the first in dimension or trials; fit all alike");
      }
      std::copy_n(member.parameters.data(), rows.cols(), rows.data() + i * rows.cols());
    }
    return family_records(first.family, rows, first.trials, name, request);
  });
}

}  // namespace genkern::detail
