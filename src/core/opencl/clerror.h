/* OpenCL's status codes, each with its name and a plain explanation. */
#ifndef CLEXPLORE_OPENCL_CLERROR_H
#define CLEXPLORE_OPENCL_CLERROR_H

#include "base/units.h"

/* "CL_INVALID_VALUE", or "OpenCL error -1234" for a code that no standard defines. */
struct label clerror_name(int32_t code);
const char *clerror_explanation(int32_t code);

#endif
