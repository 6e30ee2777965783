// The kernels that time memory and transfers. They share a program, as in arithmetic.cl.
// A kernel is there if its defines are.
#include "vectors.h"
#include "verdict.h"

#define VECTOR VECTOR_OF(uint, LANES)

#include "trip.h"
#ifdef CHUNK_READS
#include "fill.h"
#endif
#ifdef READS
#include "stream.h"
#endif
#ifdef TRIPS
#include "patterns.h"
#endif
#ifdef TILE_GROUP
#include "local.h"
#endif
#ifdef WITH_IMAGES
#include "image.h"
#endif
