/* What the doctor found, as Markdown for a bug report. It names no user and no host. */
#ifndef CLEXPLORE_CLI_DOCTOR_REPORT_H
#define CLEXPLORE_CLI_DOCTOR_REPORT_H

#include "cli/console.h"
#include "engine/doctor/doctor.h"

void doctor_print_report(FILE *to, const struct console *console, const struct doctor *doctor);

#endif
