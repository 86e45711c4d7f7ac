// Forwards a path of release 0.1.0.
#pragma once

#include "genkern/distribution/generalized_variance.hpp"
#include "genkern/series/autoregressive.hpp"
