#include "engine/platform/inventory.h"

#include "base/file.h"
#include "base/path.h"
#include "core/opencl/clerror.h"
#include "engine/platform/cache.h"
#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <stdlib.h>
#include <string.h>

#define DETAILS_DEADLINE (30 * SECOND)

int64_t inventory_deadline(void)
{
    const char *text = system_variable("CLEXPLORE_DRIVER_TIMEOUT");
    double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 && seconds < 1e6 ? (int64_t)(seconds * SECOND) : 5 * SECOND;
}

bool loader_mentions(const char *loader, const char *text)
{
    struct file_view view;
    if (file_view_open(loader, &view))
        return false;
    bool found = view.length && memmem(view.bytes, view.length, text, strlen(text));
    file_view_close(&view);
    return found;
}

static void notify(const struct inventory *inventory)
{
    if (inventory->changed)
        inventory->changed(inventory->context);
}

static void number_devices(struct inventory *inventory)
{
    struct devices *devices = &inventory->devices;
    devices->count = 0;
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        const struct listing *listing = &inventory->probes[i].listing;
        for (size_t p = 0; p < listing->platform_count; p++) {
            for (size_t d = 0; d < listing->platforms[p].device_count; d++) {
                struct device *device = &listing->platforms[p].devices[d];
                device->id = devices->count;
                devices->items = pool_grow(&inventory->pool, devices->items, devices->count,
                                           sizeof(struct device *));
                devices->items[devices->count++] = device;
            }
        }
    }
}

static struct worker_listener listener_for(struct driver_probe *probe);

static void describe_next(struct driver_probe *probe)
{
    const struct devices *devices = &probe->inventory->devices;
    probe->describing = NULL;
    for (size_t i = devices->count; probe->inventory->wants_details && i-- > 0;) {
        if (devices->items[i]->driver == probe->driver && !devices->items[i]->has_details)
            probe->describing = devices->items[i];
    }
    if (!probe->describing)
        return;
    if (!probe->worker) {
        probe->worker = worker_start(probe->inventory->loop, probe->driver->library, NULL);
        worker_listen(probe->worker, listener_for(probe));
    }
    struct wire request = {0};
    probe->describing->has_details = true;
    WIRE(&request, probe->describing->index);
    worker_request(probe->worker, MESSAGE_DESCRIBE, &request, -1, DETAILS_DEADLINE);
}

static void finish_probe(struct driver_probe *probe, enum probe_state state)
{
    probe->state = state;
    probe->inventory->pending--;
    number_devices(probe->inventory);
    describe_next(probe);
    notify(probe->inventory);
}

/* The fix for a driver that cannot work as it is: take it out of other programs' way. */
static void fail_probe(struct driver_probe *probe, struct pool *pool, const char *id,
                       const char *message, const char *first_try)
{
    const struct driver *driver = probe->driver;
    findings_add(&probe->findings, id,
                 (driver->icd && !driver->is_hidden) || driver->in_variable || driver->registered
                     ? SEVERITY_WARNING
                     : SEVERITY_NOTE,
                 (struct place){.file = driver->icd}, "%s", message);
    findings_suggest(&probe->findings, drivers_fix_command(pool, driver, first_try));
    worker_stop(probe->worker);
    probe->worker = NULL;
}

static void explain_listing(struct driver_probe *probe, struct pool *pool)
{
    const struct listing *listing = &probe->listing;
    const struct driver *driver = probe->driver;
    if (listing->failure && listing->library_loads) {
        fail_probe(probe, pool, "driver-wrong-library",
                   pool_format(pool, "%s cannot be used: %s", driver->library, listing->failure),
                   NULL);
    } else if (listing->failure) {
        const char *what = driver->path ? "cannot be loaded" : "is missing";
        fail_probe(
            probe, pool, driver->path ? "driver-cannot-load" : "driver-library-missing",
            pool_format(pool, "the driver %s %s: %s", driver->library, what, listing->failure),
            packages_reinstall(pool, driver->library));
    } else {
        const char *words = worker_errors(probe->worker, pool);
        fail_probe(probe, pool, "driver-no-platform",
                   pool_format(pool, "the driver %s loads, but offers no platform (%s)%s%.300s",
                               driver->library, clerror_name(listing->status).text,
                               *words ? ": " : "", str_trim(pool, words, strlen(words))),
                   packages_check_hardware(driver->library));
    }
}

static void on_details(struct driver_probe *probe, struct wire *reply)
{
    struct device details = {0};
    reply->pool = &probe->listing.pool;
    wire_device_details(reply, &details);
    if (reply->failed)
        return;
    if (details.properties.count) {
        probe->describing->properties = details.properties;
        probe->describing->formats = details.formats;
        probe->describing->format_count = details.format_count;
    }
    describe_next(probe);
    notify(probe->inventory);
}

static void on_reply(void *context, struct wire *reply)
{
    struct driver_probe *probe = context;
    if (probe->describing) {
        on_details(probe, reply);
        return;
    }
    wire_listing(reply, &probe->listing);
    if (reply->failed) {
        listing_free(&probe->listing);
        return;
    }
    listing_complete(&probe->listing, probe->driver);
    if (probe->driver->in_variable)
        probe->driver->registered = loader_mentions(probe->listing.loader, "OCL_ICD_FILENAMES");
    struct pool scratch = {0};
    if (!probe->listing.platform_count)
        explain_listing(probe, &scratch);
    pool_free(&scratch);
    finish_probe(probe, probe->listing.platform_count ? PROBE_LISTED : PROBE_FAILED);
}

static void on_death(void *context, const struct death *death)
{
    struct driver_probe *probe = context;
    struct pool scratch = {0};
    const char *library = probe->driver->library;
    const char *how = death_text(&scratch, death);
    worker_stop(probe->worker);
    probe->worker = NULL;
    if (probe->describing) {
        findings_add(&probe->findings, "driver-died-describing", SEVERITY_WARNING,
                     (struct place){.file = probe->driver->icd}, "while %s, the driver %s %s",
                     phase_name(death->progress.phase), library, how);
        describe_next(probe);
        notify(probe->inventory);
    } else if (probe->state == PROBE_ASKED) {
        if (death->cause == DEATH_EXIT && strstr(death->last_words, "libOpenCL.so")) {
            probe->inventory->lacks_loader = true;
            probe->inventory->loader_failure =
                pool_text(&probe->inventory->pool,
                          strstr(death->last_words, ": ") ? strstr(death->last_words, ": ") : "");
        } else if (death->cause == DEATH_NOT_STARTED) {
            findings_add(&probe->findings, "loader-worker-failed", SEVERITY_WARNING, NOWHERE,
                         "clexplore's worker %s", how);
        } else {
            probe->has_died = true;
            fail_probe(
                probe, &scratch,
                death->cause == DEATH_DEADLINE ? "driver-hung-loading" : "driver-died-loading",
                pool_format(
                    &scratch, "while loading, the driver %s %s%s%s", library, how,
                    death->cause == DEATH_DEADLINE ? " (CLEXPLORE_DRIVER_TIMEOUT allows more)" : "",
                    probe->driver->registered ? "; it takes other OpenCL programs down with it"
                                              : ""),
                packages_reinstall(&scratch, library));
        }
        finish_probe(probe, PROBE_FAILED);
    }
    pool_free(&scratch);
}

static struct worker_listener listener_for(struct driver_probe *probe)
{
    return (struct worker_listener){.replied = on_reply, .died = on_death, .context = probe};
}

struct inventory *inventory_start(struct loop *loop, enum search_scope scope,
                                  loop_callback *changed, void *context)
{
    struct inventory *inventory = xcalloc(1, sizeof *inventory);
    *inventory = (struct inventory){
        .loop = loop, .drivers = drivers_find(scope), .changed = changed, .context = context};
    inventory->pending = inventory->drivers.count;
    inventory->probes =
        pool_alloc(&inventory->pool, inventory->drivers.count, sizeof *inventory->probes);
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        struct driver_probe *probe = &inventory->probes[i];
        *probe =
            (struct driver_probe){.inventory = inventory, .driver = &inventory->drivers.items[i]};
        probe->worker = worker_start(loop, probe->driver->library, NULL);
        worker_listen(probe->worker, listener_for(probe));
        worker_request(probe->worker, MESSAGE_LIST, &(struct wire){0}, -1, inventory_deadline());
    }
    inventory->lacks_loader = !inventory->drivers.count && !drivers_loaders(&inventory->pool).count;
    return inventory;
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        worker_stop(inventory->probes[i].worker);
        listing_free(&inventory->probes[i].listing);
        findings_free(&inventory->probes[i].findings);
    }
    drivers_free(&inventory->drivers);
    pool_free(&inventory->pool);
    free(inventory);
}

void inventory_want_details(struct inventory *inventory)
{
    if (inventory->wants_details)
        return;
    inventory->wants_details = true;
    for (size_t i = 0; i < inventory->drivers.count; i++)
        describe_next(&inventory->probes[i]);
}

static bool is_idle(const struct driver_probe *probe)
{
    return probe->state != PROBE_ASKED && !probe->describing;
}

bool inventory_busy(const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (!is_idle(&inventory->probes[i]))
            return true;
    }
    return false;
}

struct worker *inventory_take_worker(struct inventory *inventory, const struct device *device)
{
    struct driver_probe *probe = &inventory->probes[device->driver - inventory->drivers.items];
    struct worker *worker = is_idle(probe) ? probe->worker : NULL;
    if (worker)
        probe->worker = NULL;
    return worker;
}

void inventory_stop_idle_workers(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        struct driver_probe *probe = &inventory->probes[i];
        if (is_idle(probe)) {
            worker_stop(probe->worker);
            probe->worker = NULL;
        }
    }
}

const struct listing *inventory_loader(const struct inventory *inventory)
{
    const struct listing *found = NULL;
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        const struct listing *listing = &inventory->probes[i].listing;
        if (listing->loader && *listing->loader && (!found || *listing->loader_name))
            found = listing;
    }
    return found;
}

const char *inventory_loader_text(struct pool *pool, const struct inventory *inventory)
{
    const struct listing *listing = inventory_loader(inventory);
    if (!listing)
        return "none";
    return str_equal(listing->loader_name, "") || !listing->loader_name
               ? listing->loader
               : pool_format(pool, "%s (%s)", listing->loader, listing->loader_name);
}

static void report_cache(const struct driver_probe *probe, struct findings *findings)
{
    struct pool scratch = {0};
    const char *problem = probe->listing.failure ? NULL : cache_problem(&scratch, probe->driver);
    if (problem) {
        findings_add(findings, "driver-cache-unusable", SEVERITY_WARNING, NOWHERE, "%s", problem);
        findings_suggest(findings, CACHE_FIX);
    }
    pool_free(&scratch);
}

void inventory_findings(const struct inventory *inventory, struct findings *findings)
{
    for (size_t i = 0; i < inventory->drivers.count; i++)
        report_cache(&inventory->probes[i], findings);
    struct pool scratch = {0};
    if (inventory->lacks_loader) {
        findings_add(findings, "loader-missing", SEVERITY_ERROR, NOWHERE,
                     "no OpenCL loader can be used: libOpenCL.so.1 is missing or damaged, so no "
                     "program can reach a driver%s",
                     inventory->loader_failure ? inventory->loader_failure : "");
        findings_suggest(findings, packages_install(&scratch, PACKAGE_LOADER));
    }
    findings_merge(findings, &inventory->drivers.findings);
    for (size_t i = 0; i < inventory->drivers.count; i++)
        findings_merge(findings, &inventory->probes[i].findings);
    if (!inventory->drivers.count) {
        findings_add(findings, "driver-none-registered", SEVERITY_WARNING, NOWHERE,
                     "no OpenCL driver is registered in %s (CL_PLATFORM_NOT_FOUND_KHR, -1001)",
                     inventory->drivers.vendors);
        findings_suggest(findings,
                         inventory->drivers.is_partial
                             ? pool_format(&scratch, "unset %s", inventory->drivers.variable)
                             : packages_install(&scratch, PACKAGE_POCL));
    }
    pool_free(&scratch);
}
