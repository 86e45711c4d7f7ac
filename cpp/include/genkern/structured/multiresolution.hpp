// Forwards a path of release 0.1.0.
#pragma once

#include "genkern/multiresolution/multiresolution.hpp"
