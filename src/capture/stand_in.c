/* This library has no code. It only depends on the layer and on the loader: see Makefile.inc. */
typedef int stand_in_is_empty;
