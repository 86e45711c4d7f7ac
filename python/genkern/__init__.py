"""Kernels and divergences for data that is better modelled than vectorised."""

from genkern import algebra, divergence, geometry, models, plot
from genkern._base import Kernel
from genkern._base.definiteness import Definiteness
from genkern._base.rows import EmptyRowWarning
from genkern._distribution.bayesian import MutualInformationKernel, PosteriorProductKernel
from genkern._distribution.determinants import InverseGeneralizedVarianceKernel
from genkern._distribution.fit import FitDistributions
from genkern._distribution.kullback_leibler import (
    DistributionKullbackLeiblerKernel,
    parameter_vectors,
)
from genkern._distribution.mean_embedding import MeanEmbeddingKernel
from genkern._distribution.nodes import DensityOnNodes
from genkern._distribution.products import DistributionProductKernel, LatentProductKernel
from genkern._estimators.classifier import KernelClassifier
from genkern._estimators.generative import GenerativeClassifier
from genkern._estimators.gram_transformer import GramTransformer
from genkern._estimators.multiple import MultipleKernelClassifier, MultipleKernelRegressor
from genkern._estimators.regressor import KernelRegressor
from genkern._estimators.ridge import KernelRidgeCV
from genkern._features.additive_map import AdditiveFeatureMap
from genkern._features.nystroem import Nystroem
from genkern._features.random_features import RandomFeatures
from genkern._features.subfamilies import (
    AffineSubfamily,
    ExponentialSubfamily,
    SphericalSubfamily,
)
from genkern._fisher.kernel import FisherKernel
from genkern._fisher.vectors import FisherVectors
from genkern._graph.counts import WeisfeilerLehmanCounts
from genkern._graph.marginalized import MarginalizedGraphKernel
from genkern._graph.weisfeiler_lehman import WeisfeilerLehmanKernel
from genkern._histogram.additive import AdditiveKernel, JensenTsallisKernel
from genkern._histogram.communities import MinMaxKernel
from genkern._histogram.entropy import entropy, generalized_jensen_shannon
from genkern._histogram.exponential import (
    ChiSquaredKernel,
    GeodesicKernel,
    HeatKernel,
    JensenShannonKernel,
    KullbackLeiblerKernel,
    NegativeGeodesicKernel,
)
from genkern._histogram.products import (
    BhattacharyyaKernel,
    MultinomialKernel,
    MultinomialSumKernel,
    ProbabilityProductKernel,
)
from genkern._input.point_sets import PointSet
from genkern._lowbow.curves import LowbowCurves
from genkern._lowbow.kernel import LowbowKernel
from genkern._multiresolution.images import ImageHistograms
from genkern._multiresolution.kernel import MultiresolutionKernel
from genkern._multiresolution.segments import ContextHistograms, SegmentHistograms
from genkern._runtime.config import __version__, config_context, show_config
from genkern._runtime.exports import publish as _publish
from genkern._runtime.headers import get_cmake_dir, get_include
from genkern._selection.alignment import centered_alignment
from genkern._selection.association import AssociationResult, association_test
from genkern._selection.compare import compare_kernels
from genkern._selection.comparison import Comparison, ComparisonRow
from genkern._selection.conformance import check_kernel
from genkern._selection.two_sample import TwoSampleResult, two_sample_test
from genkern._sequence.context_tree import ContextTreeKernel
from genkern._sequence.kmer_counts import KmerCounts
from genkern._sequence.kmers import KmerKernel
from genkern._sequence.latent import MarginalizationKernel, MarginalizedCountKernel
from genkern._sequence.local_alignment import LocalAlignmentKernel
from genkern._sequence.segmentation import jensen_shannon_segmentation
from genkern._series.autoregressive import AutoregressiveKernel
from genkern._series.scaler import SeriesScaler
from genkern._series.warping import GlobalAlignmentKernel
from genkern._spectral.check import DefinitenessReport, check_definiteness
from genkern._spectral.diffusion import graph_diffusion
from genkern._spectral.embedding import HilbertEmbedding
from genkern._spectral.rkhs import RKHSFunction
from genkern._spectral.transform import SpectralTransform
from genkern._streaming.blocks import condensed, gram_blocks
from genkern._streaming.neighbors import NeighborsTransformer, nearest_neighbors
from genkern._streaming.operator import gram_operator
from genkern._streaming.reference import ReferenceSet
from genkern._streaming.save import save_gram
from genkern._transport.plan_sums import (
    GeneratingFunctionKernel,
    NorthWestKernel,
    PermanentKernel,
    TableVolumeKernel,
)
from genkern._vector.coordinatewise import AllSubsetsKernel, GammaKernel, LevyKernel
from genkern._vector.euclidean import (
    EuclideanHeatKernel,
    GaussianKernel,
    GaussianOver,
    LaplaceKernel,
    LinearKernel,
    PolynomialKernel,
)
from genkern._vector.mahalanobis import MahalanobisKernel
from genkern.algebra._cached import Cached
from genkern.algebra._custom import CustomKernel
from genkern.algebra._exponential import Exponential
from genkern.algebra._function import FunctionKernel
from genkern.algebra._inputs import Mapped, OnField
from genkern.algebra._normalized import Normalized
from genkern.algebra._to_kernel import Centered, Reciprocal

__all__ = [
    "AdditiveFeatureMap",
    "AdditiveKernel",
    "AffineSubfamily",
    "AllSubsetsKernel",
    "AssociationResult",
    "AutoregressiveKernel",
    "BhattacharyyaKernel",
    "Cached",
    "Centered",
    "ChiSquaredKernel",
    "Comparison",
    "ComparisonRow",
    "ContextHistograms",
    "ContextTreeKernel",
    "CustomKernel",
    "Definiteness",
    "DefinitenessReport",
    "DensityOnNodes",
    "DistributionKullbackLeiblerKernel",
    "DistributionProductKernel",
    "EmptyRowWarning",
    "EuclideanHeatKernel",
    "Exponential",
    "ExponentialSubfamily",
    "FisherKernel",
    "FisherVectors",
    "FitDistributions",
    "FunctionKernel",
    "GammaKernel",
    "GaussianKernel",
    "GaussianOver",
    "GeneratingFunctionKernel",
    "GenerativeClassifier",
    "GeodesicKernel",
    "GlobalAlignmentKernel",
    "GramTransformer",
    "HeatKernel",
    "HilbertEmbedding",
    "ImageHistograms",
    "InverseGeneralizedVarianceKernel",
    "JensenShannonKernel",
    "JensenTsallisKernel",
    "Kernel",
    "KernelClassifier",
    "KernelRegressor",
    "KernelRidgeCV",
    "KmerCounts",
    "KmerKernel",
    "KullbackLeiblerKernel",
    "LaplaceKernel",
    "LatentProductKernel",
    "LevyKernel",
    "LinearKernel",
    "LocalAlignmentKernel",
    "LowbowCurves",
    "LowbowKernel",
    "MahalanobisKernel",
    "Mapped",
    "MarginalizationKernel",
    "MarginalizedCountKernel",
    "MarginalizedGraphKernel",
    "MeanEmbeddingKernel",
    "MinMaxKernel",
    "MultinomialKernel",
    "MultinomialSumKernel",
    "MultipleKernelClassifier",
    "MultipleKernelRegressor",
    "MultiresolutionKernel",
    "MutualInformationKernel",
    "NegativeGeodesicKernel",
    "NeighborsTransformer",
    "Normalized",
    "NorthWestKernel",
    "Nystroem",
    "OnField",
    "PermanentKernel",
    "PointSet",
    "PolynomialKernel",
    "PosteriorProductKernel",
    "ProbabilityProductKernel",
    "RKHSFunction",
    "RandomFeatures",
    "Reciprocal",
    "ReferenceSet",
    "SegmentHistograms",
    "SeriesScaler",
    "SpectralTransform",
    "SphericalSubfamily",
    "TableVolumeKernel",
    "TwoSampleResult",
    "WeisfeilerLehmanCounts",
    "WeisfeilerLehmanKernel",
    "__version__",
    "algebra",
    "association_test",
    "centered_alignment",
    "check_definiteness",
    "check_kernel",
    "compare_kernels",
    "condensed",
    "config_context",
    "divergence",
    "entropy",
    "generalized_jensen_shannon",
    "geometry",
    "get_cmake_dir",
    "get_include",
    "gram_blocks",
    "gram_operator",
    "graph_diffusion",
    "jensen_shannon_segmentation",
    "models",
    "nearest_neighbors",
    "parameter_vectors",
    "plot",
    "save_gram",
    "show_config",
    "two_sample_test",
]


_publish(globals())
