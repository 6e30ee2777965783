/* What a user must know to trust a timeline. */
#ifndef CLEXPLORE_JOBS_DEBUGGER_NOTES_H
#define CLEXPLORE_JOBS_DEBUGGER_NOTES_H

#include "core/debugger/timeline.h"
#include "engine/jobs/recording_job.h"

void debugger_note_order(const struct timeline *timeline, struct findings *notes);
/* `on_device` is NULL if the device gave no result. */
void debugger_note_differences(const struct timeline *timeline, const struct recorded *recorded,
                               const struct outcome *on_device, struct findings *notes);

#endif
