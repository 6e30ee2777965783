bin_PROGRAMS = clexplore
pkglibexec_PROGRAMS = clexplore-worker
noinst_LIBRARIES = libcore.a libengine.a libscreen.a

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wundef -Wno-missing-field-initializers

# The program finds its worker and data by these relative paths, so a prefix can be moved.
FROM_BINDIR = realpath -m -s --relative-to='$(bindir)'
AM_CPPFLAGS = -I$(srcdir)/src -D_GNU_SOURCE \
	-DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_1_APIS -DCL_USE_DEPRECATED_OPENCL_1_2_APIS \
	-DBIN_TO_LIBEXEC="\"$$($(FROM_BINDIR) '$(pkglibexecdir)')\"" \
	-DBIN_TO_DATA="\"$$($(FROM_BINDIR) '$(pkgdatadir)')\"" \
	-DBINDIR='"$(bindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
	$(OPENCL_CFLAGS) $(NCURSES_CFLAGS) $(INIH_CFLAGS) $(JANSSON_CFLAGS) $(PNG_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR) $(SANITIZERS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

# These hold the folders and the version, which change when configure runs again.
$(addsuffix .$(OBJEXT),src/base/path src/cli/help man/write_manual): config.status

CORE_LIBS = libcore.a $(INIH_LIBS) $(JANSSON_LIBS) $(PNG_LIBS)

libcore_a_SOURCES = \
	src/base/file.c \
	src/base/file.h \
	src/base/inifile.c \
	src/base/inifile.h \
	src/base/loop.c \
	src/base/loop.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/parallel.c \
	src/base/parallel.h \
	src/base/path.c \
	src/base/path.h \
	src/base/str.c \
	src/base/str.h \
	src/base/strbuf.c \
	src/base/strbuf.h \
	src/base/text.c \
	src/base/text.h \
	src/base/units.c \
	src/base/units.h \
	src/core/experiment/build_options.c \
	src/core/experiment/build_options.h \
	src/core/datafile/csv.c \
	src/core/datafile/csv_cells.c \
	src/core/datafile/csv_cells.h \
	src/core/datafile/data.c \
	src/core/datafile/data.h \
	src/core/datafile/data_codec.h \
	src/core/experiment/experiment_file.c \
	src/core/experiment/experiment_file.h \
	src/engine/export/export_files.c \
	src/engine/export/export_files.h \
	src/engine/export/buffers.c \
	src/engine/export/constants.c \
	src/engine/export/contents.c \
	src/engine/export/host.c \
	src/engine/export/export_parts.h \
	src/engine/export/steps.c \
	src/engine/export/support.c \
	src/engine/export/export_text.c \
	src/engine/export/export_text.h \
	src/engine/export/types.c \
	src/core/datafile/json.c \
	src/core/datafile/json.h \
	src/engine/lessons/lesson_file.c \
	src/engine/lessons/lesson_file.h \
	src/core/datafile/npy.c \
	src/core/datafile/picture.c \
	src/core/datafile/picture.h \
	src/core/datafile/png.c \
	src/core/datafile/pnm.c \
	src/core/compile/source_file.c \
	src/core/compile/source_file.h \
	src/core/datafile/trace.c \
	src/core/datafile/trace.h \
	src/core/compile/buildlog.c \
	src/core/compile/buildlog.h \
	src/core/opencl/calls.c \
	src/core/opencl/calls.h \
	src/core/opencl/clerror.c \
	src/core/opencl/clerror.h \
	src/core/plan/contents.c \
	src/core/plan/contents.h \
	src/core/downsample/axis_bins.h \
	src/core/opencl/device.c \
	src/core/opencl/device.h \
	src/core/diagnose/diagnose.c \
	src/core/diagnose/diagnose.h \
	src/core/experiment/experiment.c \
	src/core/experiment/experiment.h \
	src/core/value/expr.h \
	src/core/value/expr_eval.c \
	src/core/value/expr_parse.c \
	src/core/value/expr_span.c \
	src/core/value/expr_tree.h \
	src/core/opencl/extension.c \
	src/base/finding.c \
	src/base/finding.h \
	src/core/resolve/launch_rows.c \
	src/core/resolve/launch_rows.h \
	src/core/plan/groups.c \
	src/core/plan/groups.h \
	src/core/resolve/guess.c \
	src/core/compile/guess_macros.c \
	src/core/resolve/guess_shapes.c \
	src/core/compile/guess_switch.c \
	src/core/compile/guess_switch.h \
	src/core/resolve/launch.c \
	src/engine/lessons/lesson.c \
	src/engine/lessons/lesson.h \
	src/engine/lessons/lesson_text.c \
	src/engine/lessons/lesson_text.h \
	src/core/clc/lexer.c \
	src/core/clc/lexer.h \
	src/core/downsample/slice_layout.c \
	src/core/downsample/slice_layout.h \
	src/core/value/number.c \
	src/core/value/number.h \
	src/core/diagnose/oclgrind.c \
	src/core/diagnose/oclgrind.h \
	src/core/clc/outline.c \
	src/core/clc/outline.h \
	src/core/clc/pattern.c \
	src/core/clc/pattern.h \
	src/core/plan/peaks.c \
	src/core/plan/peaks.h \
	src/core/experiment/pin.c \
	src/core/experiment/pin.h \
	src/core/plan/plan.c \
	src/core/plan/plan.h \
	src/core/clc/preprocess.c \
	src/core/clc/preprocess.h \
	src/core/opencl/program.c \
	src/core/opencl/program.h \
	src/core/opencl/property.c \
	src/core/opencl/property.h \
	src/core/opencl/property_table.c \
	src/core/downsample/reduce.c \
	src/core/downsample/reduce.h \
	src/core/compile/repair.c \
	src/core/compile/repair.h \
	src/core/resolve/resolve.c \
	src/core/resolve/resolve.h \
	src/core/resolve/resolve_buffers.c \
	src/core/resolve/resolve_params.c \
	src/core/resolve/resolve_unused.c \
	src/core/resolve/resolver.h \
	src/core/plan/result.c \
	src/core/plan/result.h \
	src/core/downsample/series.c \
	src/core/downsample/series.h \
	src/core/opencl/property_rows.c \
	src/core/opencl/property_rows.h \
	src/core/clc/index_shape.c \
	src/core/clc/index_shape.h \
	src/core/opencl/source.c \
	src/core/opencl/source.h \
	src/core/value/span.c \
	src/core/value/span.h \
	src/engine/lessons/submission.c \
	src/engine/lessons/submission.h \
	src/core/plan/summary.c \
	src/core/plan/summary.h \
	src/core/diagnose/suspect_line.c \
	src/core/diagnose/suspect_line.h \
	src/core/downsample/histogram.c \
	src/core/downsample/histogram.h \
	src/core/plan/timing.c \
	src/core/plan/timing.h \
	src/core/value/type.c \
	src/core/value/type.h \
	src/core/clc/usage.c \
	src/core/clc/usage.h \
	src/core/value/values.c \
	src/core/value/values.h \
	src/core/protocol/channel.c \
	src/core/protocol/channel.h \
	src/core/protocol/messages.c \
	src/core/protocol/messages.h \
	src/core/protocol/shared.c \
	src/core/protocol/shared.h \
	src/core/protocol/wire.c \
	src/core/protocol/wire.h

libengine_a_SOURCES = \
	src/engine/jobs/bench.c \
	src/engine/jobs/bench.h \
	src/engine/platform/cache.c \
	src/engine/platform/cache.h \
	src/engine/session/catalog.c \
	src/engine/session/catalog.h \
	src/engine/jobs/checker.c \
	src/engine/jobs/checker.h \
	src/engine/jobs/comparison.c \
	src/engine/jobs/comparison.h \
	src/engine/lessons/course.c \
	src/engine/lessons/course.h \
	src/engine/doctor/doctor.c \
	src/engine/doctor/doctor.h \
	src/engine/doctor/device_test.c \
	src/engine/doctor/hardware.c \
	src/engine/doctor/loaders.c \
	src/engine/doctor/doctor_parts.h \
	src/engine/doctor/registration.c \
	src/engine/doctor/all_drivers.c \
	src/engine/doctor/trial.c \
	src/engine/doctor/variables.c \
	src/engine/platform/drivers.c \
	src/engine/platform/drivers.h \
	src/engine/export/export.c \
	src/engine/export/export.h \
	src/engine/lessons/grader.c \
	src/engine/lessons/grader.h \
	src/engine/platform/inventory.c \
	src/engine/platform/inventory.h \
	src/engine/session/library.c \
	src/engine/session/library.h \
	src/engine/lessons/lesson_progress.c \
	src/engine/lessons/lesson_progress.h \
	src/engine/run/outcome.c \
	src/engine/run/outcome.h \
	src/engine/platform/packages.c \
	src/engine/platform/packages.h \
	src/engine/jobs/bench_store.c \
	src/engine/jobs/bench_store.h \
	src/engine/session/rescue.c \
	src/engine/session/rescue.h \
	src/engine/run/runner.c \
	src/engine/run/runner.h \
	src/engine/run/runner_build.c \
	src/engine/run/runner_death.c \
	src/engine/run/runner_parts.h \
	src/engine/run/runner_run.c \
	src/engine/jobs/group_stepper.c \
	src/engine/jobs/group_stepper.h \
	src/engine/jobs/sweep.c \
	src/engine/jobs/sweep.h \
	src/engine/platform/system.c \
	src/engine/platform/system.h \
	src/engine/session/lesson_session.c \
	src/engine/session/lesson_session.h \
	src/engine/platform/worker.c \
	src/engine/platform/worker.h \
	src/engine/session/session.c \
	src/engine/session/session.h \
	src/engine/session/session_times.c \
	src/engine/session/session_watch.c

libscreen_a_SOURCES = \
	src/ui/terminal/canvas.c \
	src/ui/terminal/canvas.h \
	src/ui/terminal/colours.c \
	src/ui/terminal/colours.h \
	src/ui/terminal/field.c \
	src/ui/terminal/field.h \
	src/ui/terminal/keyboard.c \
	src/ui/terminal/keyboard.h \
	src/ui/terminal/keys.c \
	src/ui/terminal/keys.h \
	src/ui/terminal/layout.c \
	src/ui/terminal/layout.h \
	src/ui/terminal/pixels.c \
	src/ui/terminal/pixels.h \
	src/ui/terminal/scroller.c \
	src/ui/terminal/scroller.h \
	src/ui/terminal/terminal.c \
	src/ui/terminal/terminal.h \
	src/ui/terminal/terminal_colours.c \
	src/ui/terminal/theme.c \
	src/ui/terminal/theme.h \
	src/ui/shell/actions.c \
	src/ui/shell/actions.h \
	src/ui/shell/app.h \
	src/ui/shell/arrangement.c \
	src/ui/shell/arrangement.h \
	src/ui/panes/bench.c \
	src/ui/buffer/buffer.c \
	src/ui/buffer/buffer.h \
	src/ui/buffer/buffer_keys.c \
	src/ui/buffer/buffer_open.c \
	src/ui/panes/calls.c \
	src/ui/shell/chrome.c \
	src/ui/shell/commands.c \
	src/ui/panes/course.c \
	src/ui/panes/devices.c \
	src/ui/panes/devices.h \
	src/ui/shell/dialog.c \
	src/ui/panes/doctor.c \
	src/ui/shell/documents.c \
	src/ui/shell/explorer.c \
	src/ui/panes/launch.c \
	src/ui/buffer/grid.c \
	src/ui/buffer/grid.h \
	src/ui/buffer/grid_layout.c \
	src/ui/buffer/histogram.c \
	src/ui/panes/kernels.c \
	src/ui/buffer/legend.c \
	src/ui/panes/lesson.c \
	src/ui/panes/lesson.h \
	src/ui/panes/log.c \
	src/ui/panes/output.c \
	src/ui/buffer/picture.c \
	src/ui/buffer/picture.h \
	src/ui/buffer/plot.c \
	src/ui/shell/preferences.c \
	src/ui/panes/properties.c \
	src/ui/panes/range.c \
	src/ui/panes/range.h \
	src/ui/panes/range_map.c \
	src/ui/shell/recovery.c \
	src/ui/widgets/roofline.c \
	src/ui/widgets/roofline.h \
	src/ui/shell/settings.c \
	src/ui/shell/settings.h \
	src/ui/panes/source.c \
	src/core/downsample/downsample_cache.c \
	src/core/downsample/downsample_cache.h \
	src/ui/panes/sweep.c \
	src/ui/buffer/table.c \
	src/ui/buffer/table.h \
	src/ui/panes/timing.c \
	src/ui/widgets/widgets.c \
	src/ui/widgets/widgets.h

# It must not link OpenCL: no driver code runs in the process that the user sees.
clexplore_LDADD = libscreen.a libengine.a $(CORE_LIBS) $(NCURSES_LIBS)
clexplore_SOURCES = \
	src/cli/bench.c \
	src/cli/complete.c \
	src/cli/complete.h \
	src/cli/console.c \
	src/cli/console.h \
	src/cli/doctor.c \
	src/cli/doctor_report.c \
	src/cli/doctor_report.h \
	src/cli/export.c \
	src/cli/grade.c \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/kernels.c \
	src/cli/list.c \
	src/cli/option_table.c \
	src/cli/option_table.h \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/run.c \
	src/cli/run_extras.c \
	src/cli/run_extras.h \
	src/cli/run_report.c \
	src/cli/run_report.h \
	src/cli/sweep.c \
	src/main.c

clexplore_worker_LDADD = $(CORE_LIBS) $(OPENCL_LIBS)
clexplore_worker_SOURCES = \
	src/worker/build.c \
	src/worker/canary.c \
	src/worker/fill.c \
	src/worker/groups.c \
	src/worker/guard.c \
	src/worker/execution.c \
	src/worker/execution.h \
	src/worker/launch.c \
	src/worker/main.c \
	src/worker/padding.c \
	src/worker/probe.c \
	src/worker/query.c \
	src/worker/call_log.c \
	src/worker/call_log.h \
	src/worker/run.c \
	src/worker/signature.c \
	src/worker/transfer.c \
	src/worker/worker_state.h

nobase_dist_pkgdata_DATA = \
	kernels/balloons.png \
	kernels/bench/compute.cl \
	kernels/bench/compute.ini \
	kernels/bench/memory.cl \
	kernels/bench/memory.ini \
	kernels/bench/trip.cl \
	kernels/bench/trip.ini \
	kernels/blur.cl \
	kernels/blur.ini \
	kernels/doctor/self-test.cl \
	kernels/doctor/self-test.ini \
	kernels/grid-add.cl \
	kernels/grid-add.ini \
	kernels/hello.cl \
	kernels/hello.ini \
	kernels/histogram.cl \
	kernels/histogram.ini \
	kernels/lessons/01-ids-solution.cl \
	kernels/lessons/01-ids.cl \
	kernels/lessons/01-ids.ini \
	kernels/lessons/01-ids.md \
	kernels/lessons/02-bounds-solution.cl \
	kernels/lessons/02-bounds.cl \
	kernels/lessons/02-bounds.ini \
	kernels/lessons/02-bounds.md \
	kernels/lessons/03-rows-solution.cl \
	kernels/lessons/03-rows.cl \
	kernels/lessons/03-rows.ini \
	kernels/lessons/03-rows.md \
	kernels/lessons/04-groups-solution.cl \
	kernels/lessons/04-groups.cl \
	kernels/lessons/04-groups.ini \
	kernels/lessons/04-groups.md \
	kernels/lessons/05-vectors-solution.cl \
	kernels/lessons/05-vectors.cl \
	kernels/lessons/05-vectors.ini \
	kernels/lessons/05-vectors.md \
	kernels/lessons/06-local-solution.cl \
	kernels/lessons/06-local.cl \
	kernels/lessons/06-local.ini \
	kernels/lessons/06-local.md \
	kernels/lessons/07-barriers-solution.cl \
	kernels/lessons/07-barriers.cl \
	kernels/lessons/07-barriers.ini \
	kernels/lessons/07-barriers.md \
	kernels/lessons/08-atomics-solution.cl \
	kernels/lessons/08-atomics.cl \
	kernels/lessons/08-atomics.ini \
	kernels/lessons/08-atomics.md \
	kernels/lessons/09-sum-solution.cl \
	kernels/lessons/09-sum.cl \
	kernels/lessons/09-sum.ini \
	kernels/lessons/09-sum.md \
	kernels/lessons/10-scan-solution.cl \
	kernels/lessons/10-scan.cl \
	kernels/lessons/10-scan.ini \
	kernels/lessons/10-scan.md \
	kernels/lessons/11-coalescing-solution.cl \
	kernels/lessons/11-coalescing.cl \
	kernels/lessons/11-coalescing.ini \
	kernels/lessons/11-coalescing.md \
	kernels/lessons/12-tiling-solution.cl \
	kernels/lessons/12-tiling.cl \
	kernels/lessons/12-tiling.ini \
	kernels/lessons/12-tiling.md \
	kernels/lessons/13-transfers-solution.cl \
	kernels/lessons/13-transfers.cl \
	kernels/lessons/13-transfers.ini \
	kernels/lessons/13-transfers.md \
	kernels/life.cl \
	kernels/life.ini \
	kernels/mandelbrot.cl \
	kernels/mandelbrot.ini \
	kernels/matmul-ladder.cl \
	kernels/matmul-ladder.ini \
	kernels/n-body.cl \
	kernels/n-body.ini \
	kernels/reduce-ladder.cl \
	kernels/reduce-ladder.ini \
	kernels/saxpy.cl \
	kernels/saxpy.ini \
	kernels/sobel.cl \
	kernels/sobel.ini \
	kernels/stream.cl \
	kernels/stream.ini \
	kernels/string-copy.cl \
	kernels/string-copy.ini \
	kernels/transpose-ladder.cl \
	kernels/transpose-ladder.ini \
	kernels/vector-add.cl \
	kernels/vector-add.ini \
	themes/dark.ini \
	themes/default.ini \
	themes/high-contrast.ini \
	themes/monochrome.ini \
	themes/light.ini



# In a build tree, the data is found beside the program.
all-local:
	@for folder in kernels themes; do \
		test -e $$folder || ln -sfn $(srcdir)/$$folder $$folder; \
	done

clean-local:
	@for folder in kernels themes; do test ! -L $$folder || rm $$folder; done
	rm -rf test-cache

# The man page comes with the tarball, so that a cross build need not run its writer.
dist_man_MANS = man/clexplore.1
noinst_PROGRAMS = man/write-manual
man_write_manual_SOURCES = man/write_manual.c src/cli/option_table.c
man_write_manual_LDADD = $(CORE_LIBS)
MAINTAINERCLEANFILES = man/clexplore.1

man/clexplore.1: man/clexplore.1.in $(man_write_manual_SOURCES) configure.ac | man/write-manual$(EXEEXT)
	$(AM_V_GEN)man/write-manual $(srcdir)/man/clexplore.1.in >$@.new && mv $@.new $@

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/clexplore
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = completion/_clexplore

# They keep their places, so that the links between them hold.
LIST_DOCS = cd $(srcdir) && find README.md docs -type f ! -name '.*' ! -name '*~'

install-data-local:
	for file in $$($(LIST_DOCS)); do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$file)" && \
		$(INSTALL_DATA) $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done

uninstall-local:
	for file in $$($(LIST_DOCS)); do rm -f "$(DESTDIR)$(docdir)/$$file" || exit; done

# Only empty folders go, so what an administrator has added stays.
uninstall-hook:
	for folder in "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(pkglibexecdir)" "$(DESTDIR)$(docdir)"; do \
		test ! -d "$$folder" || find "$$folder" -depth -type d -empty -delete || exit; \
	done

# Tests. They get the warnings, but only those in src are errors.
TEST_CFLAGS = -I$(srcdir)/tests/unit -std=c11 $(WARNINGS) $(SANITIZERS) $(CMOCKA_CFLAGS)

UNIT_TESTS = tests/unit/parsers

tests_unit_parsers_CFLAGS = $(TEST_CFLAGS)
tests_unit_parsers_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)
tests_unit_parsers_SOURCES = \
	tests/unit/chance.c \
	tests/unit/chance.h \
	tests/unit/parsers.c \
	tests/unit/parsers.h \
	tests/unit/core/datafile/test_csv.c \
	tests/unit/core/datafile/test_data.c \
	tests/unit/core/experiment/test_experiment.c \
	tests/unit/core/value/test_expr.c \
	tests/unit/core/value/test_numbers.c \
	tests/unit/core/clc/test_scanners.c \
	tests/unit/base/test_text.c \
	tests/unit/core/protocol/test_wire.c

# Preloaded into the worker, so that tests see its OpenCL calls from outside.
tests/support/trace_calls.so: tests/support/trace_calls.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) -std=c11 $(WARNINGS) $(CFLAGS) \
		-fPIC -shared -o $@ $(srcdir)/tests/support/trace_calls.c $(LDFLAGS) $(LIBS)
check-local: tests/support/trace_calls.so
MOSTLYCLEANFILES = tests/support/trace_calls.so

check_PROGRAMS = $(UNIT_TESTS)

UNIT_TESTS += tests/unit/test_sheet
tests_unit_test_sheet_SOURCES = tests/unit/core/opencl/test_property_rows.c
tests_unit_test_sheet_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_sheet_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_screen
tests_unit_test_screen_SOURCES = tests/unit/chance.c tests/unit/ui/shell/test_screen.c
tests_unit_test_screen_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_screen_LDADD = libscreen.a $(CORE_LIBS) $(NCURSES_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_course
tests_unit_test_course_SOURCES = tests/unit/chance.c tests/unit/engine/lessons/test_course.c
tests_unit_test_course_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_course_LDADD = libengine.a $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_lesson
tests_unit_test_lesson_SOURCES = tests/unit/chance.c tests/unit/engine/lessons/test_lesson.c
tests_unit_test_lesson_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_lesson_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_pictures
tests_unit_test_pictures_SOURCES = tests/unit/chance.c tests/unit/ui/buffer/test_pictures.c
tests_unit_test_pictures_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_pictures_LDADD = libscreen.a $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_groups
tests_unit_test_groups_SOURCES = tests/unit/chance.c tests/unit/core/plan/test_groups.c
tests_unit_test_groups_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_groups_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)

# A driver with faults. It is a library, built as a program for want of libtool.
check_PROGRAMS += tests/mock/libfaulty.so
tests_mock_libfaulty_so_SOURCES = tests/mock/faulty.c
tests_mock_libfaulty_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC
tests_mock_libfaulty_so_LDFLAGS = -shared

# TEST_FLAGS goes to tests/run.py, as in `make check TEST_FLAGS='-k test_install'`.
check-local: all $(check_PROGRAMS)
	CLEXPLORE_BUILD='$(abs_builddir)' $(PYTHON) $(srcdir)/tests/run.py $(TEST_FLAGS) $(UNIT_TESTS)

.PHONY: bench
bench: all
	@export CLEXPLORE_BUILD='$(abs_builddir)' CC='$(CC)'; status=0; \
	$(PYTHON) $(srcdir)/tests/bench/startup.py || status=1; \
	$(PYTHON) $(srcdir)/tests/bench/targets.py $(BENCH_FLAGS) || status=1; \
	exit $$status

EXTRA_DIST = .ci .clang-format .clang-tidy README.md docs man/clexplore.1.in scripts \
	tests/bench tests/cli tests/data tests/run.py tests/support tests/ui

# What running or building in the source tree leaves in the folders that are taken whole.
dist-hook:
	chmod -R u+w $(distdir)/tests
	find $(distdir)/tests \( -name __pycache__ -o -name '*.so' \) -prune -exec rm -r {} +
