/* Writing tables. A cell says only nan or -nan, which all programs read. If a NaN has other bits
 * than the usual ones, a comment in the last line has those of all NaNs, in their order. */
#ifndef CLEXPLORE_DATAFILE_CSV_WRITE_H
#define CLEXPLORE_DATAFILE_CSV_WRITE_H

#include "core/datafile/data_codec.h"

#define CSV_NAN_COMMENT "# bits of the NaNs:"

/* Gives the loaded NaNs the bits that such a comment has for them. */
void csv_restore_nans(struct decoding *decoding, const char *comment);

#endif
