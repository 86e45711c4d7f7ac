// The released headers and names. tests/compatibility/cpp.py writes this file.
// clang-format off
#include "pins.hpp"
#include "genkern/algebra/arithmetic.hpp"  // exp log1p negative_log operator* operator+ operator- polynomial pow
#include "genkern/algebra/bridges.hpp"  // Centered Reciprocal
#include "genkern/algebra/diagonal.hpp"  // Normalized metric squared_distance
#include "genkern/algebra/exponential.hpp"  // Exponential
#include "genkern/algebra/inputs.hpp"  // FunctionKernel Mapped
#include "genkern/data/point_sets.hpp"  // make_sequences
#include "genkern/data/sequences.hpp"  // Alphabet Missing RowMatrix Sequences SequencesPtr Symbol make_sequences
#include "genkern/data/strings.hpp"  // make_sequences
#include "genkern/definiteness.hpp"  // Definiteness Diagonal Guarantee
#include "genkern/distribution/determinant_kernels.hpp"  // AutoregressiveKernel InverseGeneralizedVarianceKernel
#include "genkern/distribution/generalized_variance.hpp"  // InverseGeneralizedVarianceKernel
#include "genkern/distribution/kullback_leibler.hpp"  // DistributionKullbackLeibler DistributionKullbackLeiblerKernel
#include "genkern/distribution/mean_embedding.hpp"  // MeanEmbeddingKernel MemberSets
#include "genkern/distribution/models.hpp"  // Bernoulli Dirichlet Gamma Gaussian GaussianMixture Geometric Multinomial Poisson
#include "genkern/distribution/mutual_information.hpp"  // DirichletPrior MutualInformationKernel NormalInverseWishartPrior NormalPrior
#include "genkern/distribution/product_kernels.hpp"  // DistributionProductKernel LatentProductKernel
#include "genkern/engine/pair_function.hpp"  // pair_function
#include "genkern/execution.hpp"  // Execution Worker
#include "genkern/features/additive_map.hpp"  // AdditiveFeatureMap MapKind
#include "genkern/fisher/fisher.hpp"  // FisherKernel
#include "genkern/genkern.hpp"  //
#include "genkern/gram.hpp"  // GramMatrix diagonal gram
#include "genkern/graph/graph.hpp"  // Graph LabelKernel
#include "genkern/graph/marginalized_graph.hpp"  // MarginalizedGraphKernel
#include "genkern/graph/weisfeiler_lehman.hpp"  // WeisfeilerLehmanKernel
#include "genkern/histogram/additive.hpp"  // Additive AdditiveKernel
#include "genkern/histogram/aitchison.hpp"  // Aitchison
#include "genkern/histogram/chi_squared.hpp"  // ChiSquared ChiSquaredKernel
#include "genkern/histogram/entropy.hpp"  // entropy
#include "genkern/histogram/fisher_rao.hpp"  // FisherRao
#include "genkern/histogram/generalized_jensen_shannon.hpp"  // generalized_jensen_shannon
#include "genkern/histogram/geodesic.hpp"  // GeodesicKernel HeatKernel NegativeGeodesicKernel
#include "genkern/histogram/hellinger.hpp"  // RootL1 SquaredHellinger
#include "genkern/histogram/jensen_shannon.hpp"  // JensenShannon JensenShannonKernel
#include "genkern/histogram/jensen_tsallis.hpp"  // JensenTsallisKernel
#include "genkern/histogram/kullback_leibler.hpp"  // KullbackLeibler KullbackLeiblerKernel
#include "genkern/histogram/multinomial.hpp"  // Lengths MultinomialKernel MultinomialSumKernel
#include "genkern/histogram/overlap.hpp"  // BrayCurtis Jaccard MinMaxKernel
#include "genkern/histogram/per_bin.hpp"  // PerBin
#include "genkern/histogram/probability_product.hpp"  // BhattacharyyaKernel ProbabilityProductKernel
#include "genkern/histogram/total_variation.hpp"  // TotalVariation
#include "genkern/index.hpp"  // Index Range
#include "genkern/lowbow/lowbow.hpp"  // Documents Lowbow
#include "genkern/multiresolution/multiresolution.hpp"  // MultiresolutionKernel
#include "genkern/packs.hpp"  // packs::abs packs::constant packs::exp packs::log packs::log1p packs::maximum packs::minimum packs::pow packs::quotient packs::sqrt
#include "genkern/pairs.hpp"  // Pairs PairsPtr Request Shape
#include "genkern/scale/additive_map.hpp"  // AdditiveFeatureMap MapKind
#include "genkern/scale/condensed.hpp"  // condensed
#include "genkern/scale/neighbors.hpp"  // Neighbors nearest_neighbors
#include "genkern/scale/product.hpp"  // GramOperator
#include "genkern/sequence/context_tree.hpp"  // ContextTreeKernel
#include "genkern/sequence/emissions.hpp"  // Regularization
#include "genkern/sequence/fisher.hpp"  // FisherKernel
#include "genkern/sequence/gaussian_hmm.hpp"  // gaussian_hmm
#include "genkern/sequence/hidden_markov_model.hpp"  // HiddenMarkovModel categorical_hmm
#include "genkern/sequence/kmer.hpp"  // KmerKernel
#include "genkern/sequence/local_alignment.hpp"  // AlignmentForm LocalAlignmentKernel
#include "genkern/sequence/marginalization.hpp"  // MarginalizationKernel
#include "genkern/sequence/marginalized_count.hpp"  // MarginalizedCountKernel
#include "genkern/sequence/segmentation.hpp"  // Cut jensen_shannon_segmentation
#include "genkern/series/autoregressive.hpp"  // AutoregressiveKernel
#include "genkern/series/global_alignment.hpp"  // GlobalAlignmentKernel
#include "genkern/series/time_warping.hpp"  // TimeWarping
#include "genkern/streaming/condensed.hpp"  // condensed
#include "genkern/streaming/neighbors.hpp"  // Neighbors nearest_neighbors
#include "genkern/streaming/product.hpp"  // GramOperator
#include "genkern/structured/graph.hpp"  // Graph LabelKernel
#include "genkern/structured/lowbow.hpp"  // Documents Lowbow
#include "genkern/structured/marginalized_graph.hpp"  // MarginalizedGraphKernel
#include "genkern/structured/multiresolution.hpp"  // MultiresolutionKernel
#include "genkern/structured/north_west.hpp"  // NorthWestKernel
#include "genkern/structured/tables.hpp"  // GeneratingFunctionKernel PermanentKernel TableVolumeKernel
#include "genkern/structured/transport.hpp"  // Transport
#include "genkern/transport/north_west.hpp"  // NorthWestKernel
#include "genkern/transport/plan_sums.hpp"  // GeneratingFunctionKernel PermanentKernel TableVolumeKernel
#include "genkern/transport/transport.hpp"  // Transport
#include "genkern/transport/unifrac.hpp"  // UniFrac UniFracKind
#include "genkern/vector/coordinatewise.hpp"  // AllSubsetsKernel GammaKernel LevyKernel
#include "genkern/vector/euclidean.hpp"  // EuclideanHeatKernel GaussianKernel LaplaceKernel LinearKernel PolynomialKernel SquaredEuclidean gaussian_over
#include "genkern/vector/mahalanobis.hpp"  // MahalanobisKernel

namespace genkern::pins {
using genkern::Additive;
using genkern::AdditiveFeatureMap;
using genkern::AdditiveKernel;
using genkern::Aitchison;
using genkern::AlignmentForm;
using genkern::AllSubsetsKernel;
using genkern::Alphabet;
using genkern::AutoregressiveKernel;
using genkern::Bernoulli;
using genkern::BhattacharyyaKernel;
using genkern::BrayCurtis;
using genkern::Centered;
using genkern::ChiSquared;
using genkern::ChiSquaredKernel;
using genkern::ContextTreeKernel;
using genkern::Cut;
using genkern::Definiteness;
using genkern::Diagonal;
using genkern::Dirichlet;
using genkern::DirichletPrior;
using genkern::DistributionKullbackLeibler;
using genkern::DistributionKullbackLeiblerKernel;
using genkern::DistributionProductKernel;
using genkern::Documents;
using genkern::EuclideanHeatKernel;
using genkern::Execution;
using genkern::Exponential;
using genkern::FisherKernel;
using genkern::FisherRao;
using genkern::FunctionKernel;
using genkern::Gamma;
using genkern::GammaKernel;
using genkern::Gaussian;
using genkern::GaussianKernel;
using genkern::GaussianMixture;
using genkern::GeneratingFunctionKernel;
using genkern::GeodesicKernel;
using genkern::Geometric;
using genkern::GlobalAlignmentKernel;
using genkern::GramMatrix;
using genkern::GramOperator;
using genkern::Graph;
using genkern::Guarantee;
using genkern::HeatKernel;
using genkern::HiddenMarkovModel;
using genkern::Index;
using genkern::InverseGeneralizedVarianceKernel;
using genkern::Jaccard;
using genkern::JensenShannon;
using genkern::JensenShannonKernel;
using genkern::JensenTsallisKernel;
using genkern::KmerKernel;
using genkern::KullbackLeibler;
using genkern::KullbackLeiblerKernel;
using genkern::LabelKernel;
using genkern::LaplaceKernel;
using genkern::LatentProductKernel;
using genkern::Lengths;
using genkern::LevyKernel;
using genkern::LinearKernel;
using genkern::LocalAlignmentKernel;
using genkern::Lowbow;
using genkern::MahalanobisKernel;
using genkern::MapKind;
using genkern::Mapped;
using genkern::MarginalizationKernel;
using genkern::MarginalizedCountKernel;
using genkern::MarginalizedGraphKernel;
using genkern::MeanEmbeddingKernel;
using genkern::MemberSets;
using genkern::MinMaxKernel;
using genkern::Missing;
using genkern::Multinomial;
using genkern::MultinomialKernel;
using genkern::MultinomialSumKernel;
using genkern::MultiresolutionKernel;
using genkern::MutualInformationKernel;
using genkern::NegativeGeodesicKernel;
using genkern::Neighbors;
using genkern::NormalInverseWishartPrior;
using genkern::NormalPrior;
using genkern::Normalized;
using genkern::NorthWestKernel;
using genkern::Pairs;
using genkern::PairsPtr;
using genkern::PerBin;
using genkern::PermanentKernel;
using genkern::Poisson;
using genkern::PolynomialKernel;
using genkern::ProbabilityProductKernel;
using genkern::Range;
using genkern::Reciprocal;
using genkern::Regularization;
using genkern::Request;
using genkern::RootL1;
using genkern::RowMatrix;
using genkern::Sequences;
using genkern::SequencesPtr;
using genkern::Shape;
using genkern::SquaredEuclidean;
using genkern::SquaredHellinger;
using genkern::Symbol;
using genkern::TableVolumeKernel;
using genkern::TimeWarping;
using genkern::TotalVariation;
using genkern::Transport;
using genkern::UniFrac;
using genkern::UniFracKind;
using genkern::WeisfeilerLehmanKernel;
using genkern::Worker;
using genkern::categorical_hmm;
using genkern::condensed;
using genkern::diagonal;
using genkern::entropy;
using genkern::exp;
using genkern::gaussian_hmm;
using genkern::gaussian_over;
using genkern::generalized_jensen_shannon;
using genkern::gram;
using genkern::jensen_shannon_segmentation;
using genkern::log1p;
using genkern::make_sequences;
using genkern::metric;
using genkern::nearest_neighbors;
using genkern::negative_log;
using genkern::operator*;
using genkern::operator+;
using genkern::operator-;
using genkern::packs::abs;
using genkern::packs::constant;
using genkern::packs::exp;
using genkern::packs::log;
using genkern::packs::log1p;
using genkern::packs::maximum;
using genkern::packs::minimum;
using genkern::packs::pow;
using genkern::packs::quotient;
using genkern::packs::sqrt;
using genkern::pair_function;
using genkern::polynomial;
using genkern::pow;
using genkern::squared_distance;
static_assert(int(genkern::Definiteness::infinitely_divisible) == 0);
static_assert(int(genkern::Definiteness::positive) == 1);
static_assert(int(genkern::Definiteness::conditionally_positive) == 2);
static_assert(int(genkern::Definiteness::negative) == 3);
static_assert(int(genkern::Definiteness::unknown) == 4);
static_assert(int(genkern::Diagonal::unknown) == 0);
static_assert(int(genkern::Diagonal::zero) == 1);
static_assert(int(genkern::Diagonal::one) == 2);
namespace of_Guarantee {
using Self = genkern::Guarantee;
static_assert(starts_with<Self>(FIELD(definiteness, Definiteness), FIELD(symmetric, bool), FIELD(nonnegative, bool), FIELD(diagonal, Diagonal), FIELD(unbounded, bool), FIELD(feels_unused_bins, bool)), "the fields of Guarantee");
SAME(bool, decltype(declval<const Self&>().divisible()));
SAME(bool, decltype(declval<const Self&>().positive()));
SAME(bool, decltype(declval<const Self&>().conditionally_positive()));
SAME(bool, decltype(declval<const Self&>().negative()));
}
SAME(genkern::Index, std::int64_t);
namespace of_Range {
using Self = genkern::Range;
static_assert(starts_with<Self>(FIELD(begin, Index), FIELD(end, Index)), "the fields of Range");
SAME(Index, decltype(declval<const Self&>().size()));
}
namespace of_Execution {
using Self = genkern::Execution;
static_assert(starts_with<Self>(FIELD(threads, int), FIELD(interrupt, std::function<void ()>), FIELD(progress, std::function<void (Index, Index)>)), "the fields of Execution");
}
namespace of_Worker {
using Self = genkern::Worker;
SAME(void, decltype(declval<Self&>().poll()));
SAME(void, decltype(declval<Self&>().spend(declval<Index>())));
struct Templates : Self { using Self::scratch; };
}
namespace of_Worker_Scratch {
using T = double;
using Self = genkern::Worker::Scratch<T>;
static_assert(std::is_constructible_v<Self, Worker &, Index>);
SAME(T *, decltype(declval<const Self&>().data()));
SAME(T &, decltype(declval<const Self&>().operator[](declval<Index>())));
}
namespace of_Request {
using Self = genkern::Request;
static_assert(starts_with<Self>(FIELD(execution, Execution), FIELD(matched, bool)), "the fields of Request");
}
namespace of_Shape {
using Self = genkern::Shape;
static_assert(starts_with<Self>(FIELD(rows, Index), FIELD(cols, Index)), "the fields of Shape");
}
namespace of_Pairs {
using Self = genkern::Pairs;
struct Derived : Self { using Self::Self; void compute(Range, Range, double *, Worker &) const override; };
static_assert(!std::is_abstract_v<Derived>);
static_assert(std::is_constructible_v<Derived, Shape, Shape>);
SAME(Shape, decltype(declval<const Self&>().shape()));
SAME(Shape, decltype(declval<const Self&>().tile()));
SAME(void, decltype(declval<const Self&>().compute(declval<Range>(), declval<Range>(), declval<double *>(), declval<Worker &>())));
SAME(std::shared_ptr<const Pairs>, decltype(declval<const Self&>().logarithm()));
}
SAME(genkern::PairsPtr, std::shared_ptr<const Pairs>);
namespace of_Normalized {
using Kernel = JensenShannonKernel;
using Self = genkern::Normalized<Kernel>;
static_assert(starts_with<Self>(FIELD(kernel, Kernel)), "the fields of Normalized");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Reciprocal {
using Divergence = JensenShannon;
using Self = genkern::Reciprocal<Divergence>;
static_assert(starts_with<Self>(FIELD(divergence, Divergence), FIELD(t, double), FIELD(power, double)), "the fields of Reciprocal");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Centered {
using Divergence = JensenShannon;
using Point = Eigen::MatrixXd;
using Self = genkern::Centered<Divergence, Point>;
static_assert(starts_with<Self>(FIELD(divergence, Divergence), FIELD(point, Point)), "the fields of Centered");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Exponential {
using Divergence = JensenShannon;
using Self = genkern::Exponential<Divergence>;
static_assert(starts_with<Self>(FIELD(divergence, Divergence), FIELD(t, double)), "the fields of Exponential");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Mapped {
using Kernel = JensenShannonKernel;
using Map = int (*)(int);
using Self = genkern::Mapped<Kernel, Map>;
static_assert(starts_with<Self>(FIELD(kernel, Kernel), FIELD(map, Map)), "the fields of Mapped");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_FunctionKernel {
using Function = double (*)(int, int);
using Self = genkern::FunctionKernel<Function>;
static_assert(starts_with<Self>(FIELD(function, Function), FIELD(declared, Guarantee)), "the fields of FunctionKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
SAME(genkern::RowMatrix, Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>);
SAME(genkern::Symbol, std::int32_t);
namespace of_Alphabet {
using Self = genkern::Alphabet;
static_assert(starts_with<Self>(FIELD(letters, Symbol), FIELD(ambiguous, std::vector<std::vector<Symbol>>), FIELD(characters, std::string)), "the fields of Alphabet");
SAME(Index, decltype(declval<const Self&>().codes()));
SAME(Index, decltype(declval<const Self&>().count(declval<Symbol>())));
SAME(Symbol, decltype(declval<const Self&>().member(declval<Symbol>(), declval<Index>())));
}
static_assert(int(genkern::Missing::error) == 0);
static_assert(int(genkern::Missing::padding) == 1);
static_assert(int(genkern::Missing::skip) == 2);
namespace of_Sequences {
using Self = genkern::Sequences;
SAME(Index, decltype(declval<const Self&>().size()));
SAME(Index, decltype(declval<const Self&>().offset(declval<Index>())));
SAME(Index, decltype(declval<const Self&>().length(declval<Index>())));
SAME(Index, decltype(declval<const Self&>().total_length()));
SAME(Index, decltype(declval<const Self&>().dimension()));
SAME(bool, decltype(declval<const Self&>().has_gaps()));
SAME(const Alphabet &, decltype(declval<const Self&>().alphabet()));
SAME(const std::string &, decltype(declval<const Self&>().name()));
SAME(const Symbol *, decltype(declval<const Self&>().symbols(declval<Index>())));
SAME(const double *, decltype(declval<const Self&>().frame(declval<Index>(), declval<Index>())));
SAME(Eigen::Map<const RowMatrix>, decltype(declval<const Self&>().frames(declval<Index>())));
}
SAME(genkern::SequencesPtr, std::shared_ptr<const Sequences>);
SAME(SequencesPtr, decltype(genkern::make_sequences(declval<const std::vector<std::vector<Symbol>> &>(), declval<Alphabet>())));
SAME(SequencesPtr, decltype(genkern::make_sequences(declval<const std::vector<RowMatrix> &>())));
SAME(SequencesPtr, decltype(genkern::make_sequences(declval<const std::vector<std::string> &>(), declval<std::string_view>())));
namespace of_SquaredHellinger {
using Self = genkern::SquaredHellinger;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of SquaredHellinger");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_RootL1 {
using Self = genkern::RootL1;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of RootL1");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_ProbabilityProductKernel {
using Self = genkern::ProbabilityProductKernel;
static_assert(starts_with<Self>(FIELD(rho, double), FIELD(unit_mass, bool)), "the fields of ProbabilityProductKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_BhattacharyyaKernel {
using Self = genkern::BhattacharyyaKernel;
static_assert(starts_with<Self>(FIELD(unit_mass, bool)), "the fields of BhattacharyyaKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Regularization {
using Self = genkern::Regularization;
static_assert(starts_with<Self>(FIELD(pseudocount, double), FIELD(variance_floors, std::vector<double>)), "the fields of Regularization");
}
namespace of_Gaussian {
using Self = genkern::Gaussian;
static_assert(starts_with<Self>(FIELD(mean, Eigen::VectorXd), FIELD(covariance, Eigen::MatrixXd)), "the fields of Gaussian");
struct Templates : Self { using Self::fit; };
}
namespace of_Bernoulli {
using Self = genkern::Bernoulli;
static_assert(starts_with<Self>(FIELD(p, std::vector<double>)), "the fields of Bernoulli");
}
namespace of_Poisson {
using Self = genkern::Poisson;
static_assert(starts_with<Self>(FIELD(rate, std::vector<double>)), "the fields of Poisson");
}
namespace of_Geometric {
using Self = genkern::Geometric;
static_assert(starts_with<Self>(FIELD(p, std::vector<double>)), "the fields of Geometric");
}
namespace of_Gamma {
using Self = genkern::Gamma;
static_assert(starts_with<Self>(FIELD(shape, std::vector<double>), FIELD(rate, std::vector<double>)), "the fields of Gamma");
}
namespace of_Multinomial {
using Self = genkern::Multinomial;
static_assert(starts_with<Self>(FIELD(p, std::vector<double>), FIELD(trials, Index)), "the fields of Multinomial");
}
namespace of_Dirichlet {
using Self = genkern::Dirichlet;
static_assert(starts_with<Self>(FIELD(concentration, std::vector<double>)), "the fields of Dirichlet");
}
namespace of_GaussianMixture {
using Self = genkern::GaussianMixture;
static_assert(starts_with<Self>(FIELD(weights, std::vector<double>), FIELD(components, std::vector<Gaussian>)), "the fields of GaussianMixture");
SAME(RowMatrix, decltype(declval<const Self&>().fisher_scores(declval<const Sequences &>(), declval<const Execution &>())));
SAME(RowMatrix, decltype(declval<const Self&>().fisher_scores(declval<const Sequences &>())));
struct Templates : Self { using Self::fisher_scores; };
}
namespace of_InverseGeneralizedVarianceKernel {
using Base = JensenShannonKernel;
using Self = genkern::InverseGeneralizedVarianceKernel<Base>;
static_assert(starts_with<Self>(FIELD(eta, double), FIELD(beta, double), FIELD(base, Base), FIELD(normalize, bool)), "the fields of InverseGeneralizedVarianceKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_AutoregressiveKernel {
using Self = genkern::AutoregressiveKernel;
static_assert(starts_with<Self>(FIELD(order, Index), FIELD(t, double), FIELD(alpha, double), FIELD(normalize, bool), FIELD(dual, std::optional<bool>)), "the fields of AutoregressiveKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_DistributionKullbackLeibler {
using Self = genkern::DistributionKullbackLeibler;
static_assert(starts_with<Self>(FIELD(symmetric, bool)), "the fields of DistributionKullbackLeibler");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const std::vector<Gaussian> &>(), declval<const std::vector<Gaussian> &>(), declval<const Request &>())));
struct Templates : Self { using Self::pairs; };
}
namespace of_DistributionKullbackLeiblerKernel {
using Self = genkern::DistributionKullbackLeiblerKernel;
static_assert(starts_with<Self>(FIELD(t, double)), "the fields of DistributionKullbackLeiblerKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_GramOperator {
using Self = genkern::GramOperator;
SAME(Index, decltype(declval<const Self&>().rows()));
SAME(Index, decltype(declval<const Self&>().cols()));
SAME(Eigen::MatrixXd, decltype(declval<const Self&>().operator*(declval<const Eigen::MatrixXd &>())));
}
namespace of_MemberSets {
using Members = Eigen::MatrixXd;
using Self = genkern::MemberSets<Members>;
static_assert(starts_with<Self>(FIELD(members, Members), FIELD(offsets, std::vector<Index>), FIELD(weights, std::vector<double>)), "the fields of MemberSets");
}
namespace of_MeanEmbeddingKernel {
using Base = JensenShannonKernel;
using Self = genkern::MeanEmbeddingKernel<Base>;
static_assert(starts_with<Self>(FIELD(base, Base), FIELD(normalize, bool)), "the fields of MeanEmbeddingKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_DirichletPrior {
using Self = genkern::DirichletPrior;
static_assert(starts_with<Self>(FIELD(concentration, std::vector<double>)), "the fields of DirichletPrior");
}
namespace of_NormalPrior {
using Self = genkern::NormalPrior;
static_assert(starts_with<Self>(FIELD(mean, std::vector<double>), FIELD(variance, double), FIELD(noise_variance, double)), "the fields of NormalPrior");
}
namespace of_NormalInverseWishartPrior {
using Self = genkern::NormalInverseWishartPrior;
static_assert(starts_with<Self>(FIELD(mean, std::vector<double>), FIELD(kappa, double), FIELD(nu, double), FIELD(scale, Eigen::MatrixXd)), "the fields of NormalInverseWishartPrior");
}
namespace of_MutualInformationKernel {
using Prior = DirichletPrior;
using Self = genkern::MutualInformationKernel<Prior>;
static_assert(starts_with<Self>(FIELD(prior, Prior), FIELD(normalize, bool)), "the fields of MutualInformationKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_HiddenMarkovModel {
using Self = genkern::HiddenMarkovModel;
using Ptr = Self::Ptr;
SAME(Index, decltype(declval<const Self&>().states()));
SAME(Index, decltype(declval<const Self&>().parameter_count()));
SAME(std::vector<double>, decltype(declval<const Self&>().log_likelihoods(declval<const Sequences &>(), declval<const Execution &>())));
SAME(std::vector<double>, decltype(declval<const Self&>().log_likelihoods(declval<const Sequences &>())));
SAME(RowMatrix, decltype(declval<const Self&>().posteriors(declval<const Sequences &>(), declval<const Execution &>())));
SAME(RowMatrix, decltype(declval<const Self&>().posteriors(declval<const Sequences &>())));
SAME(std::pair<std::vector<Index>, std::vector<double>>, decltype(declval<const Self&>().decode(declval<const Sequences &>(), declval<const Execution &>())));
SAME(std::pair<std::vector<Index>, std::vector<double>>, decltype(declval<const Self&>().decode(declval<const Sequences &>())));
SAME(RowMatrix, decltype(declval<const Self&>().fisher_scores(declval<const Sequences &>(), declval<const Execution &>())));
SAME(RowMatrix, decltype(declval<const Self&>().fisher_scores(declval<const Sequences &>())));
SAME(std::pair<Ptr, double>, decltype(declval<const Self&>().baum_welch_step(declval<const Sequences &>(), declval<const Regularization &>(), declval<const Execution &>())));
SAME(std::pair<Ptr, double>, decltype(declval<const Self&>().baum_welch_step(declval<const Sequences &>(), declval<const Regularization &>())));
SAME(RowMatrix, decltype(declval<const Self&>().sample(declval<const std::vector<Index> &>(), declval<std::uint64_t>(), declval<const Execution &>())));
SAME(RowMatrix, decltype(declval<const Self&>().sample(declval<const std::vector<Index> &>(), declval<std::uint64_t>())));
}
SAME(HiddenMarkovModel::Ptr, decltype(genkern::categorical_hmm(declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const std::vector<std::vector<Symbol>> &>())));
SAME(HiddenMarkovModel::Ptr, decltype(genkern::categorical_hmm(declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>())));
namespace of_DistributionProductKernel {
using Self = genkern::DistributionProductKernel;
static_assert(starts_with<Self>(FIELD(rho, double), FIELD(length, Index), FIELD(normalize, bool)), "the fields of DistributionProductKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_LatentProductKernel {
using Self = genkern::LatentProductKernel;
static_assert(starts_with<Self>(FIELD(rho, double), FIELD(length, Index), FIELD(normalize, bool)), "the fields of LatentProductKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
static_assert(int(genkern::MapKind::jensen_shannon) == 0);
static_assert(int(genkern::MapKind::chi_squared) == 1);
static_assert(int(genkern::MapKind::intersection) == 2);
static_assert(int(genkern::MapKind::hellinger) == 3);
static_assert(int(genkern::MapKind::linear) == 4);
namespace of_AdditiveFeatureMap {
using Self = genkern::AdditiveFeatureMap;
static_assert(starts_with<Self>(FIELD(kind, MapKind), FIELD(order, Index), FIELD(step, double), FIELD(unit_mass, bool)), "the fields of AdditiveFeatureMap");
struct Templates : Self { using Self::operator(); };
}
namespace of_SquaredEuclidean {
using Self = genkern::SquaredEuclidean;
static_assert(starts_with<Self>(), "the fields of SquaredEuclidean");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_LinearKernel {
using Self = genkern::LinearKernel;
static_assert(starts_with<Self>(), "the fields of LinearKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_PolynomialKernel {
using Self = genkern::PolynomialKernel;
static_assert(starts_with<Self>(FIELD(degree, int), FIELD(offset, double)), "the fields of PolynomialKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_GaussianKernel {
using Self = genkern::GaussianKernel;
static_assert(starts_with<Self>(FIELD(sigma, double)), "the fields of GaussianKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_LaplaceKernel {
using Self = genkern::LaplaceKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(exponent, double)), "the fields of LaplaceKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_EuclideanHeatKernel {
using Self = genkern::EuclideanHeatKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(normalize, bool)), "the fields of EuclideanHeatKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_FisherKernel {
using Model = HiddenMarkovModel::Ptr;
using Self = genkern::FisherKernel<Model>;
static_assert(starts_with<Self>(FIELD(model, Model), FIELD(information, Eigen::MatrixXd)), "the fields of FisherKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; using Self::vectors; };
}
namespace of_Graph {
using Self = genkern::Graph;
using Edge = Self::Edge;
static_assert(starts_with<Self>(FIELD(nodes, std::vector<Index>), FIELD(edges, std::vector<Edge>), FIELD(directed, bool)), "the fields of Graph");
}
namespace of_Graph_Edge {
using Self = genkern::Graph::Edge;
static_assert(starts_with<Self>(FIELD(from, Index), FIELD(to, Index), FIELD(label, Index), FIELD(weight, double)), "the fields of Graph_Edge");
}
namespace of_LabelKernel {
using Self = genkern::LabelKernel;
static_assert(starts_with<Self>(FIELD(table, std::vector<std::vector<double>>), FIELD(points, std::vector<std::vector<double>>), FIELD(sigma, double), FIELD(factors, std::vector<LabelKernel>), FIELD(attributes, std::vector<std::vector<Index>>)), "the fields of LabelKernel");
SAME(double, decltype(declval<const Self&>().operator()(declval<Index>(), declval<Index>())));
SAME(bool, decltype(declval<const Self&>().knows(declval<Index>())));
}
namespace of_MarginalizedGraphKernel {
using Self = genkern::MarginalizedGraphKernel;
static_assert(starts_with<Self>(FIELD(stop_probability, double), FIELD(node_kernel, LabelKernel), FIELD(edge_kernel, LabelKernel), FIELD(morgan_steps, Index), FIELD(normalize, bool), FIELD(tol, double), FIELD(max_iter, Index), FIELD(keep_size, bool)), "the fields of MarginalizedGraphKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const std::vector<Graph> &>(), declval<const std::vector<Graph> &>(), declval<const Request &>())));
}
namespace of_WeisfeilerLehmanKernel {
using Base = JensenShannonKernel;
using Self = genkern::WeisfeilerLehmanKernel<Base>;
static_assert(starts_with<Self>(FIELD(n_iter, Index), FIELD(base, Base), FIELD(normalize, bool)), "the fields of WeisfeilerLehmanKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const std::vector<Graph> &>(), declval<const std::vector<Graph> &>(), declval<const Request &>())));
}
namespace of_ChiSquared {
using Self = genkern::ChiSquared;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of ChiSquared");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_ChiSquaredKernel {
using Self = genkern::ChiSquaredKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(unit_mass, bool)), "the fields of ChiSquaredKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_JensenShannon {
using Self = genkern::JensenShannon;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of JensenShannon");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_JensenShannonKernel {
using Self = genkern::JensenShannonKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(unit_mass, bool), FIELD(normalize, bool)), "the fields of JensenShannonKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_TotalVariation {
using Self = genkern::TotalVariation;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of TotalVariation");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
static_assert(int(genkern::Additive::jensen_shannon) == 0);
static_assert(int(genkern::Additive::chi_squared) == 1);
static_assert(int(genkern::Additive::intersection) == 2);
namespace of_AdditiveKernel {
using Self = genkern::AdditiveKernel;
static_assert(starts_with<Self>(FIELD(kind, Additive), FIELD(unit_mass, bool)), "the fields of AdditiveKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Aitchison {
using Self = genkern::Aitchison;
static_assert(starts_with<Self>(FIELD(pseudocount, double)), "the fields of Aitchison");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_FisherRao {
using Self = genkern::FisherRao;
static_assert(starts_with<Self>(FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of FisherRao");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_GeodesicKernel {
using Self = genkern::GeodesicKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(unit_mass, bool)), "the fields of GeodesicKernel");
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_NegativeGeodesicKernel {
using Self = genkern::NegativeGeodesicKernel;
static_assert(starts_with<Self>(FIELD(unit_mass, bool)), "the fields of NegativeGeodesicKernel");
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_HeatKernel {
using Self = genkern::HeatKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(unit_mass, bool), FIELD(normalize, bool)), "the fields of HeatKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_JensenTsallisKernel {
using Self = genkern::JensenTsallisKernel;
static_assert(starts_with<Self>(FIELD(order, double), FIELD(weighted, bool), FIELD(unit_mass, bool)), "the fields of JensenTsallisKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_KullbackLeibler {
using Self = genkern::KullbackLeibler;
static_assert(starts_with<Self>(FIELD(symmetric, bool), FIELD(smoothing, double), FIELD(unit_mass, bool), FIELD(logits, bool)), "the fields of KullbackLeibler");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_KullbackLeiblerKernel {
using Self = genkern::KullbackLeiblerKernel;
static_assert(starts_with<Self>(FIELD(t, double), FIELD(smoothing, double), FIELD(unit_mass, bool)), "the fields of KullbackLeiblerKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
static_assert(int(genkern::Lengths::geometric) == 0);
static_assert(int(genkern::Lengths::poisson) == 1);
namespace of_MultinomialKernel {
using Self = genkern::MultinomialKernel;
static_assert(starts_with<Self>(FIELD(n_trials, Index), FIELD(unit_mass, bool)), "the fields of MultinomialKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_MultinomialSumKernel {
using Self = genkern::MultinomialSumKernel;
static_assert(starts_with<Self>(FIELD(lengths, Lengths), FIELD(rate, double), FIELD(unit_mass, bool)), "the fields of MultinomialSumKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_BrayCurtis {
using Self = genkern::BrayCurtis;
static_assert(starts_with<Self>(FIELD(unit_mass, bool)), "the fields of BrayCurtis");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Jaccard {
using Self = genkern::Jaccard;
static_assert(starts_with<Self>(), "the fields of Jaccard");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_MinMaxKernel {
using Self = genkern::MinMaxKernel;
static_assert(starts_with<Self>(FIELD(unit_mass, bool)), "the fields of MinMaxKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_PerBin {
using Term = struct Product { template <class V> V operator()(V, V) const; };
using Self = genkern::PerBin<Term>;
static_assert(starts_with<Self>(FIELD(term, Term), FIELD(declared, Guarantee), FIELD(unit_mass, bool)), "the fields of PerBin");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_MultiresolutionKernel {
using Base = JensenShannonKernel;
using Self = genkern::MultiresolutionKernel<Base>;
static_assert(starts_with<Self>(FIELD(base, Base), FIELD(hierarchy, std::vector<Index>), FIELD(epsilon, std::vector<double>), FIELD(unit_mass, bool)), "the fields of MultiresolutionKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
SAME(genkern::Documents, std::vector<std::vector<Index>>);
namespace of_Lowbow {
using Base = JensenShannonKernel;
using Self = genkern::Lowbow<Base>;
static_assert(starts_with<Self>(FIELD(base, Base), FIELD(sigma, double), FIELD(n_points, Index), FIELD(n_words, Index)), "the fields of Lowbow");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const Documents &>(), declval<const Documents &>(), declval<const Request &>())));
}
namespace of_ContextTreeKernel {
using Self = genkern::ContextTreeKernel;
static_assert(starts_with<Self>(FIELD(depth, Index), FIELD(epsilon, double), FIELD(sigma, double), FIELD(concentration, RowMatrix), FIELD(weights, RowMatrix), FIELD(normalize, bool)), "the fields of ContextTreeKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const SequencesPtr &>(), declval<const SequencesPtr &>(), declval<const Request &>())));
}
SAME(HiddenMarkovModel::Ptr, decltype(genkern::gaussian_hmm(declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<bool>())));
SAME(HiddenMarkovModel::Ptr, decltype(genkern::gaussian_hmm(declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>(), declval<const RowMatrix &>())));
namespace of_KmerKernel {
using Self = genkern::KmerKernel;
static_assert(starts_with<Self>(FIELD(length, Index), FIELD(mismatches, Index), FIELD(gaps, Index), FIELD(both_strands, bool), FIELD(normalize, bool)), "the fields of KmerKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const SequencesPtr &>(), declval<const SequencesPtr &>(), declval<const Request &>())));
}
static_assert(int(genkern::AlignmentForm::log) == 0);
static_assert(int(genkern::AlignmentForm::sum) == 1);
namespace of_LocalAlignmentKernel {
using Self = genkern::LocalAlignmentKernel;
static_assert(starts_with<Self>(FIELD(substitution, RowMatrix), FIELD(gap_open, double), FIELD(gap_extend, double), FIELD(beta, double), FIELD(form, AlignmentForm), FIELD(normalize, bool)), "the fields of LocalAlignmentKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const SequencesPtr &>(), declval<const SequencesPtr &>(), declval<const Request &>())));
}
namespace of_MarginalizationKernel {
using Self = genkern::MarginalizationKernel;
static_assert(starts_with<Self>(FIELD(model, HiddenMarkovModel::Ptr), FIELD(normalize, bool)), "the fields of MarginalizationKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const SequencesPtr &>(), declval<const SequencesPtr &>(), declval<const Request &>())));
}
namespace of_MarginalizedCountKernel {
using Self = genkern::MarginalizedCountKernel;
static_assert(starts_with<Self>(FIELD(model, HiddenMarkovModel::Ptr), FIELD(order, int)), "the fields of MarginalizedCountKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
SAME(PairsPtr, decltype(declval<const Self&>().pairs(declval<const SequencesPtr &>(), declval<const SequencesPtr &>(), declval<const Request &>())));
}
namespace of_Cut {
using Self = genkern::Cut;
static_assert(starts_with<Self>(FIELD(position, Index), FIELD(divergence, double), FIELD(segment, Range)), "the fields of Cut");
SAME(double, decltype(declval<const Self&>().gain()));
}
SAME(std::vector<Cut>, decltype(genkern::jensen_shannon_segmentation(declval<const Sequences &>(), declval<Index>(), declval<Index>(), declval<double>(), declval<const Execution &>())));
SAME(std::vector<Cut>, decltype(genkern::jensen_shannon_segmentation(declval<const Sequences &>(), declval<Index>(), declval<Index>(), declval<double>())));
namespace of_GlobalAlignmentKernel {
using Self = genkern::GlobalAlignmentKernel;
static_assert(starts_with<Self>(FIELD(sigma, double), FIELD(band, std::optional<Index>), FIELD(normalize, bool)), "the fields of GlobalAlignmentKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_TimeWarping {
using Self = genkern::TimeWarping;
static_assert(starts_with<Self>(FIELD(gamma, double), FIELD(band, std::optional<Index>)), "the fields of TimeWarping");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_Neighbors {
using T = double;
using Self = genkern::Neighbors<T>;
static_assert(starts_with<Self>(FIELD(values, GramMatrix<T>), FIELD(indices, GramMatrix<Index>)), "the fields of Neighbors");
}
namespace of_Transport {
using Self = genkern::Transport;
static_assert(starts_with<Self>(FIELD(positions, std::vector<double>), FIELD(tree, std::vector<Index>), FIELD(lengths, std::vector<double>), FIELD(unit_mass, bool)), "the fields of Transport");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_NorthWestKernel {
using Self = genkern::NorthWestKernel;
static_assert(starts_with<Self>(FIELD(orders, std::vector<std::vector<Index>>), FIELD(cost, Eigen::MatrixXd), FIELD(t, double), FIELD(unit_mass, bool), FIELD(normalize, bool)), "the fields of NorthWestKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_GeneratingFunctionKernel {
using Self = genkern::GeneratingFunctionKernel;
static_assert(starts_with<Self>(FIELD(cost, Eigen::MatrixXd), FIELD(t, double), FIELD(normalize, bool), FIELD(max_steps, double)), "the fields of GeneratingFunctionKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_PermanentKernel {
using Self = genkern::PermanentKernel;
static_assert(starts_with<Self>(FIELD(cost, Eigen::MatrixXd), FIELD(t, double), FIELD(normalize, bool), FIELD(max_steps, double)), "the fields of PermanentKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_TableVolumeKernel {
using Self = genkern::TableVolumeKernel;
static_assert(starts_with<Self>(FIELD(normalize, bool), FIELD(max_steps, double)), "the fields of TableVolumeKernel");
SAME(decltype(declval<const Self&>().expression()), decltype(declval<const Self&>().expression()));
SAME(::genkern::Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
static_assert(int(genkern::UniFracKind::weighted) == 0);
static_assert(int(genkern::UniFracKind::unweighted) == 1);
static_assert(int(genkern::UniFracKind::normalized) == 2);
static_assert(int(genkern::UniFracKind::generalized) == 3);
namespace of_UniFrac {
using Self = genkern::UniFrac;
static_assert(starts_with<Self>(FIELD(tree, std::vector<Index>), FIELD(kind, UniFracKind), FIELD(alpha, double), FIELD(lengths, std::vector<double>)), "the fields of UniFrac");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_AllSubsetsKernel {
using Self = genkern::AllSubsetsKernel;
static_assert(starts_with<Self>(FIELD(weight, double), FIELD(t, double)), "the fields of AllSubsetsKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_GammaKernel {
using Self = genkern::GammaKernel;
static_assert(starts_with<Self>(FIELD(shape, double), FIELD(rate, double)), "the fields of GammaKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_LevyKernel {
using Self = genkern::LevyKernel;
static_assert(starts_with<Self>(FIELD(t, double)), "the fields of LevyKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
namespace of_MahalanobisKernel {
using Self = genkern::MahalanobisKernel;
static_assert(starts_with<Self>(FIELD(covariance, Eigen::MatrixXd), FIELD(t, double)), "the fields of MahalanobisKernel");
SAME(Guarantee, decltype(declval<const Self&>().guarantee()));
struct Templates : Self { using Self::pairs; };
}
}

int main() {}
