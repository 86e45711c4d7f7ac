// The whole histogram family.
#pragma once

#include <utility>
#include <vector>

#include "genkern/histogram/additive.hpp"
#include "genkern/histogram/aitchison.hpp"
#include "genkern/histogram/chi_squared.hpp"
#include "genkern/histogram/entropy.hpp"
#include "genkern/histogram/fisher_rao.hpp"
#include "genkern/histogram/generalized_jensen_shannon.hpp"
#include "genkern/histogram/geodesic.hpp"
#include "genkern/histogram/hellinger.hpp"
#include "genkern/histogram/jensen_shannon.hpp"
#include "genkern/histogram/jensen_tsallis.hpp"
#include "genkern/histogram/kullback_leibler.hpp"
#include "genkern/histogram/multinomial.hpp"
#include "genkern/histogram/overlap.hpp"
#include "genkern/histogram/per_bin.hpp"
#include "genkern/histogram/probability_product.hpp"
#include "genkern/histogram/total_variation.hpp"

namespace genkern::detail {

/// The sums over bins that have no parameter. Python gets each as `core.engines.<name>`, so one
/// that is listed here needs no binding and no stub.
inline std::vector<std::pair<const char*, RowEngine>> row_engines() {
  return {
      {"additive_chi_squared", additive_chi_squared},
      {"additive_jensen_shannon", additive_jensen_shannon},
      {"affinity_deficit", affinity_deficit},
      {"bray_curtis", bray_curtis},
      {"chi_squared", chi_squared},
      {"chi_squared_of_logits", chi_squared_of_logits},
      {"fisher_rao", fisher_rao},
      {"fisher_rao_of_logits", fisher_rao_of_logits},
      {"intersection", intersection},
      {"jaccard", jaccard},
      {"jensen_shannon", jensen_shannon},
      {"jensen_shannon_of_logits", jensen_shannon_of_logits},
      {"midpoint_entropy", midpoint_entropy},
      {"min_max", min_max},
      {"min_max_distance", min_max_distance},
      {"root_l1", root_l1},
      {"root_l1_of_logits", root_l1_of_logits},
      {"squared_hellinger", squared_hellinger},
      {"squared_hellinger_of_logits", squared_hellinger_of_logits},
      {"total_variation", total_variation},
      {"total_variation_of_logits", total_variation_of_logits},
  };
}

}  // namespace genkern::detail
