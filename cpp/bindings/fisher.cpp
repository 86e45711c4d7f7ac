#include <pybind11/eigen.h>

#include "binding.hpp"
#include "genkern/distribution/detail/mixture_scores.hpp"
#include "genkern/sequence/hidden_markov_model.hpp"

namespace genkern::binding {
namespace {

RowMatrix mixture_scores(const RowMatrix& weights, const RowMatrix& means,
                         const RowMatrix& variances, bool full, const SequencesPtr& sets,
                         const std::vector<double>& counts, bool scores, const Request& request) {
  return detail::mixture_scores(weights, {means, variances, full}, *sets, counts, scores,
                                request.execution);
}

RowMatrix hmm_fisher_scores(const HiddenMarkovModel::Ptr& model, const SequencesPtr& sequences,
                            const Request& request) {
  return model->fisher_scores(*sequences, request.execution);
}

}  // namespace

const Bindings fisher_bindings([](py::module_& module) {
  define(module, "mixture_scores", mixture_scores);
  define(module, "hmm_fisher_scores", hmm_fisher_scores);
});

}  // namespace genkern::binding
