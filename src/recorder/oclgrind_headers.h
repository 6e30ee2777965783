/* Oclgrind's headers have no include guards, so only this file includes them. */
#ifndef CLEXPLORE_RECORDER_OCLGRIND_HEADERS_H
#define CLEXPLORE_RECORDER_OCLGRIND_HEADERS_H

#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#endif
