#include <pybind11/eigen.h>

#include <string>

#include "arrays.hpp"
#include "genkern/histogram/detail/log_inner_product.hpp"
#include "genkern/sequence/context_tree.hpp"
#include "genkern/sequence/detail/marginalization_pairs.hpp"
#include "genkern/sequence/gaussian_hmm.hpp"
#include "genkern/sequence/kmer.hpp"
#include "genkern/sequence/local_alignment.hpp"
#include "genkern/sequence/marginalized_count.hpp"
#include "genkern/sequence/segmentation.hpp"

namespace genkern::binding {
namespace {

using Model = HiddenMarkovModel::Ptr;

Handle<Sequences> symbols(const Array<Symbol>& values, const Array<Index>& offsets, Symbol letters,
                          const std::vector<std::vector<Symbol>>& ambiguous,
                          const std::string& name) {
  return SequencesPtr(std::make_shared<Sequences>(listed(values), listed(offsets),
                                                  Alphabet{letters, ambiguous}, name));
}

Handle<Sequences> frames(const std::vector<Array<double>>& samples, Index dimension,
                         const std::string& name, Missing missing) {
  if (dimension < 1) detail::fail(name, " has frames without columns");
  std::vector<Index> offsets{0};
  for (const auto& sample : samples) {
    if (sample.ndim() != 2 || sample.shape(1) != dimension)
      detail::fail(name, " has frames of different dimensions");
    offsets.push_back(offsets.back() + sample.shape(0));
  }
  return SequencesPtr(std::make_shared<Sequences>(
      offsets, dimension, name,
      [&](Index i, double* out) { std::copy_n(samples[i].data(), samples[i].size(), out); },
      missing));
}

/// All the frames, without a copy.
Eigen::Map<const RowMatrix> all_frames(const Handle<Sequences>& sequences) {
  return {sequences->frame(0, 0), sequences->dimension() ? sequences->total_length() : 0,
          sequences->dimension()};
}

Array<Index> offsets_of(const Handle<Sequences>& sequences) {
  Array<Index> offsets(sequences->size() + 1);
  for (Index i = 0; i <= sequences->size(); ++i) offsets.mutable_data()[i] = sequences->offset(i);
  return offsets;
}

py::tuple decode(const Handle<HiddenMarkovModel>& model, const Handle<Sequences>& sequences,
                 const Request& request) {
  const auto found = without_gil([&] { return model->decode(*sequences, request.execution); });
  return py::make_tuple(Array<Index>(detail::count_of(found.first), found.first.data()),
                        found.second);
}

py::tuple kmer_features(const Handle<detail::Kmers>& kmers, const Request& request) {
  return exported(without_gil(
      [&] { return detail::kmer_features(*kmers->strings, kmers->shape, request.execution); }));
}

template <auto method>
auto on_sequences(const Model& model, const SequencesPtr& sequences, const Request& request) {
  return ((*model).*method)(*sequences, request.execution);
}

std::pair<Handle<HiddenMarkovModel>, double> step(const Model& model, const SequencesPtr& sequences,
                                                  double pseudocount,
                                                  const std::vector<double>& floors,
                                                  const Request& request) {
  return model->baum_welch_step(*sequences, {pseudocount, floors}, request.execution);
}

RowMatrix sample(const Model& model, const std::vector<Index>& lengths, std::uint64_t seed,
                 const Request& request) {
  return model->sample(lengths, seed, request.execution);
}

std::vector<RowMatrix> parameters(const Model& model) {
  std::vector<RowMatrix> all{model->chain().start, model->chain().transition};
  for (const RowMatrix& matrix : model->emissions().parameters()) all.push_back(matrix);
  return all;
}

std::vector<std::pair<Index, double>> segment(const SequencesPtr& sequence, Index max_cuts,
                                              Index min_length, double min_gain,
                                              const Request& request) {
  std::vector<std::pair<Index, double>> cuts;
  for (const Cut& cut :
       jensen_shannon_segmentation(*sequence, max_cuts, min_length, min_gain, request.execution)) {
    cuts.emplace_back(cut.position, cut.divergence);
  }
  return cuts;
}

}  // namespace

const Bindings sequence_bindings([](py::module_& module) {
  py::enum_<Missing>(module, "Missing", py::module_local())
      .value("error", Missing::error)
      .value("padding", Missing::padding)
      .value("skip", Missing::skip);
  define_class<Handle<Sequences>>(module, "Sequences")
      .def_property_readonly("offsets", &offsets_of)
      .def_static("symbols", &symbols)
      .def_static("frames", &frames)
      .def_property_readonly("all_frames", &all_frames,
                             py::return_value_policy::reference_internal);
  define_class<Handle<HiddenMarkovModel>>(module, "Hmm")
      .def_property_readonly("parameter_count", [](const Handle<HiddenMarkovModel>& model) {
        return model->parameter_count();
      });
  define(module, "categorical_hmm", categorical_hmm);
  define(module, "gaussian_hmm", gaussian_hmm);
  define(module, "hmm_parameters", parameters);
  define(module, "hmm_log_likelihoods", on_sequences<&HiddenMarkovModel::log_likelihoods>);
  define(module, "hmm_posteriors", on_sequences<&HiddenMarkovModel::posteriors>);
  define(module, "baum_welch_step", step);
  define(module, "hmm_sample", sample);
  define_class<Handle<detail::EmittedSet>>(module, "EmittedSet");
  define_class<Handle<detail::MarginalizedCounts>>(module, "MarginalizedCounts");
  define_class<Handle<detail::ContextTries>>(module, "ContextTries");
  define_class<Handle<detail::LogFeatures>>(module, "LogFeatures");
  define(module, "emit", detail::emit);
  define(module, "log_marginalization", detail::log_marginalization);
  define(module, "marginalized_counts", detail::marginalized_counts);
  define(module, "marginalized_count_products", detail::marginalized_count_products);
  define(module, "context_tries", detail::context_tries);
  define(module, "log_context_tree", detail::log_context_tree);
  define(module, "log_features", detail::log_features);
  define(module, "log_inner_product", detail::log_inner_product);
  define(module, "segment", segment);
  module.def("hmm_decode", decode);
  define_class<Handle<detail::Kmers>>(module, "Kmers")
      .def_property_readonly("nonzeros", [](const Handle<detail::Kmers>& k) { return k->nonzeros; })
      .def_property_readonly("digit_bits",
                             [](const Handle<detail::Kmers>& k) { return k->shape.digit_bits(); });
  define(module, "kmers", detail::kmers);
  define(module, "prefers_features", detail::prefers_features);
  define(module, "kmer_products", detail::kmer_products);
  module.def("kmer_features", kmer_features);
  define(module, "log_local_alignment", detail::log_local_alignment);
  define(module, "local_alignment_guarantee", detail::local_alignment_guarantee);
});

}  // namespace genkern::binding
