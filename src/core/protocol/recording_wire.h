/* A recording on its way from the worker. */
#ifndef CLEXPLORE_PROTOCOL_RECORDING_WIRE_H
#define CLEXPLORE_PROTOCOL_RECORDING_WIRE_H

#include "core/opencl/source.h"
#include "core/protocol/wire.h"
#include "core/recording/area.h"

void wire_recording_tables(struct wire *wire, struct recording *recording);

/* Reads the plan's area, validates it, and gives it the user's files and lines. Its events stay in
 * `memory`. False, with an empty recording, if there is none or it is garbled. */
bool recording_receive(struct recording *recording, const struct plan *plan, const char *memory,
                       const struct source *source);

#endif
