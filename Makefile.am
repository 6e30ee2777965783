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
	src/formats/build_options.c \
	src/formats/build_options.h \
	src/formats/csv.c \
	src/formats/csv_cells.c \
	src/formats/csv_cells.h \
	src/formats/data.c \
	src/formats/data.h \
	src/formats/data_codec.h \
	src/formats/experiment_file.c \
	src/formats/experiment_file.h \
	src/formats/export.c \
	src/formats/export.h \
	src/formats/export_buffers.c \
	src/formats/export_constants.c \
	src/formats/export_contents.c \
	src/formats/export_host.c \
	src/formats/export_parts.h \
	src/formats/export_steps.c \
	src/formats/export_support.c \
	src/formats/export_text.c \
	src/formats/export_text.h \
	src/formats/export_types.c \
	src/formats/json.c \
	src/formats/json.h \
	src/formats/lesson_file.c \
	src/formats/lesson_file.h \
	src/formats/npy.c \
	src/formats/picture.c \
	src/formats/picture.h \
	src/formats/png.c \
	src/formats/pnm.c \
	src/formats/source_file.c \
	src/formats/source_file.h \
	src/formats/trace.c \
	src/formats/trace.h \
	src/model/buildlog.c \
	src/model/buildlog.h \
	src/model/calls.c \
	src/model/calls.h \
	src/model/clerror.c \
	src/model/clerror.h \
	src/model/contents.c \
	src/model/contents.h \
	src/model/cut.h \
	src/model/device.c \
	src/model/device.h \
	src/model/diagnose.c \
	src/model/diagnose.h \
	src/model/experiment.c \
	src/model/experiment.h \
	src/model/expr.h \
	src/model/expr_eval.c \
	src/model/expr_parse.c \
	src/model/expr_span.c \
	src/model/expr_tree.h \
	src/model/extension.c \
	src/model/finding.c \
	src/model/finding.h \
	src/model/form.c \
	src/model/form.h \
	src/model/groups.c \
	src/model/groups.h \
	src/model/guess.c \
	src/model/guess_macros.c \
	src/model/guess_sides.c \
	src/model/guess_switch.c \
	src/model/guess_switch.h \
	src/model/launch.c \
	src/model/lesson.c \
	src/model/lesson.h \
	src/model/lesson_text.c \
	src/model/lesson_text.h \
	src/model/lexer.c \
	src/model/lexer.h \
	src/model/mosaic.c \
	src/model/mosaic.h \
	src/model/number.c \
	src/model/number.h \
	src/model/oclgrind.c \
	src/model/oclgrind.h \
	src/model/outline.c \
	src/model/outline.h \
	src/model/pattern.c \
	src/model/pattern.h \
	src/model/peaks.c \
	src/model/peaks.h \
	src/model/pin.c \
	src/model/pin.h \
	src/model/plan.c \
	src/model/plan.h \
	src/model/preprocess.c \
	src/model/preprocess.h \
	src/model/program.c \
	src/model/program.h \
	src/model/property.c \
	src/model/property.h \
	src/model/property_table.c \
	src/model/reduce.c \
	src/model/reduce.h \
	src/model/repair.c \
	src/model/repair.h \
	src/model/resolve.c \
	src/model/resolve.h \
	src/model/resolve_buffers.c \
	src/model/resolve_params.c \
	src/model/resolve_unused.c \
	src/model/resolver.h \
	src/model/result.c \
	src/model/result.h \
	src/model/series.c \
	src/model/series.h \
	src/model/sheet.c \
	src/model/sheet.h \
	src/model/sides.c \
	src/model/sides.h \
	src/model/source.c \
	src/model/source.h \
	src/model/span.c \
	src/model/span.h \
	src/model/submission.c \
	src/model/submission.h \
	src/model/summary.c \
	src/model/summary.h \
	src/model/suspect.c \
	src/model/suspect.h \
	src/model/tally.c \
	src/model/tally.h \
	src/model/timing.c \
	src/model/timing.h \
	src/model/type.c \
	src/model/type.h \
	src/model/usage.c \
	src/model/usage.h \
	src/model/values.c \
	src/model/values.h \
	src/protocol/channel.c \
	src/protocol/channel.h \
	src/protocol/messages.c \
	src/protocol/messages.h \
	src/protocol/shared.c \
	src/protocol/shared.h \
	src/protocol/wire.c \
	src/protocol/wire.h

libengine_a_SOURCES = \
	src/engine/bench.c \
	src/engine/bench.h \
	src/engine/cache.c \
	src/engine/cache.h \
	src/engine/catalog.c \
	src/engine/catalog.h \
	src/engine/checker.c \
	src/engine/checker.h \
	src/engine/comparison.c \
	src/engine/comparison.h \
	src/engine/course.c \
	src/engine/course.h \
	src/engine/doctor.c \
	src/engine/doctor.h \
	src/engine/doctor_exam.c \
	src/engine/doctor_hardware.c \
	src/engine/doctor_loaders.c \
	src/engine/doctor_parts.h \
	src/engine/doctor_registration.c \
	src/engine/doctor_together.c \
	src/engine/doctor_trial.c \
	src/engine/doctor_variables.c \
	src/engine/drivers.c \
	src/engine/drivers.h \
	src/engine/export.c \
	src/engine/export.h \
	src/engine/grader.c \
	src/engine/grader.h \
	src/engine/inventory.c \
	src/engine/inventory.h \
	src/engine/library.c \
	src/engine/library.h \
	src/engine/logbook.c \
	src/engine/logbook.h \
	src/engine/outcome.c \
	src/engine/outcome.h \
	src/engine/packages.c \
	src/engine/packages.h \
	src/engine/records.c \
	src/engine/records.h \
	src/engine/rescue.c \
	src/engine/rescue.h \
	src/engine/runner.c \
	src/engine/runner.h \
	src/engine/runner_build.c \
	src/engine/runner_death.c \
	src/engine/runner_parts.h \
	src/engine/runner_run.c \
	src/engine/study.c \
	src/engine/study.h \
	src/engine/sweep.c \
	src/engine/sweep.h \
	src/engine/system.c \
	src/engine/system.h \
	src/engine/tutor.c \
	src/engine/tutor.h \
	src/engine/worker.c \
	src/engine/worker.h \
	src/engine/workspace.c \
	src/engine/workspace.h \
	src/engine/workspace_times.c \
	src/engine/workspace_watch.c

libscreen_a_SOURCES = \
	src/tui/canvas.c \
	src/tui/canvas.h \
	src/tui/colours.c \
	src/tui/colours.h \
	src/tui/field.c \
	src/tui/field.h \
	src/tui/keyboard.c \
	src/tui/keyboard.h \
	src/tui/keys.c \
	src/tui/keys.h \
	src/tui/layout.c \
	src/tui/layout.h \
	src/tui/pixels.c \
	src/tui/pixels.h \
	src/tui/scroller.c \
	src/tui/scroller.h \
	src/tui/terminal.c \
	src/tui/terminal.h \
	src/tui/terminal_colours.c \
	src/tui/theme.c \
	src/tui/theme.h \
	src/views/actions.c \
	src/views/actions.h \
	src/views/app.h \
	src/views/arrangement.c \
	src/views/arrangement.h \
	src/views/bench.c \
	src/views/buffer.c \
	src/views/buffer.h \
	src/views/buffer_keys.c \
	src/views/buffer_open.c \
	src/views/calls.c \
	src/views/chrome.c \
	src/views/commands.c \
	src/views/course.c \
	src/views/devices.c \
	src/views/devices.h \
	src/views/dialog.c \
	src/views/doctor.c \
	src/views/documents.c \
	src/views/explorer.c \
	src/views/form.c \
	src/views/grid.c \
	src/views/grid.h \
	src/views/grid_layout.c \
	src/views/histogram.c \
	src/views/kernels.c \
	src/views/legend.c \
	src/views/lesson.c \
	src/views/lesson.h \
	src/views/log.c \
	src/views/output.c \
	src/views/picture.c \
	src/views/picture.h \
	src/views/plot.c \
	src/views/preferences.c \
	src/views/properties.c \
	src/views/range.c \
	src/views/range.h \
	src/views/range_map.c \
	src/views/recovery.c \
	src/views/roofline.c \
	src/views/roofline.h \
	src/views/settings.c \
	src/views/settings.h \
	src/views/source.c \
	src/views/survey.c \
	src/views/survey.h \
	src/views/sweep.c \
	src/views/table.c \
	src/views/table.h \
	src/views/timing.c \
	src/views/widgets.c \
	src/views/widgets.h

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
	src/worker/job.c \
	src/worker/job.h \
	src/worker/launch.c \
	src/worker/main.c \
	src/worker/padding.c \
	src/worker/probe.c \
	src/worker/query.c \
	src/worker/recorder.c \
	src/worker/recorder.h \
	src/worker/run.c \
	src/worker/signature.c \
	src/worker/transfer.c \
	src/worker/workshop.h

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
TEST_CFLAGS = -std=c11 $(WARNINGS) $(SANITIZERS) $(CMOCKA_CFLAGS)

UNIT_TESTS = tests/unit/parsers

tests_unit_parsers_CFLAGS = $(TEST_CFLAGS)
tests_unit_parsers_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)
tests_unit_parsers_SOURCES = \
	tests/unit/chance.c \
	tests/unit/chance.h \
	tests/unit/parsers.c \
	tests/unit/parsers.h \
	tests/unit/test_csv.c \
	tests/unit/test_data.c \
	tests/unit/test_experiment.c \
	tests/unit/test_expr.c \
	tests/unit/test_numbers.c \
	tests/unit/test_scanners.c \
	tests/unit/test_text.c \
	tests/unit/test_wire.c

# Preloaded into the worker, so that tests see its OpenCL calls from outside.
tests/support/trace_calls.so: tests/support/trace_calls.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) -std=c11 $(WARNINGS) $(CFLAGS) \
		-fPIC -shared -o $@ $(srcdir)/tests/support/trace_calls.c $(LDFLAGS) $(LIBS)
check-local: tests/support/trace_calls.so
MOSTLYCLEANFILES = tests/support/trace_calls.so

check_PROGRAMS = $(UNIT_TESTS)

UNIT_TESTS += tests/unit/test_sheet
tests_unit_test_sheet_SOURCES = tests/unit/test_sheet.c
tests_unit_test_sheet_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_sheet_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_screen
tests_unit_test_screen_SOURCES = tests/unit/chance.c tests/unit/test_screen.c
tests_unit_test_screen_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_screen_LDADD = libscreen.a $(CORE_LIBS) $(NCURSES_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_course
tests_unit_test_course_SOURCES = tests/unit/chance.c tests/unit/test_course.c
tests_unit_test_course_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_course_LDADD = libengine.a $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_lesson
tests_unit_test_lesson_SOURCES = tests/unit/chance.c tests/unit/test_lesson.c
tests_unit_test_lesson_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_lesson_LDADD = $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_pictures
tests_unit_test_pictures_SOURCES = tests/unit/chance.c tests/unit/test_pictures.c
tests_unit_test_pictures_CFLAGS = $(TEST_CFLAGS)
tests_unit_test_pictures_LDADD = libscreen.a $(CORE_LIBS) $(CMOCKA_LIBS)

UNIT_TESTS += tests/unit/test_groups
tests_unit_test_groups_SOURCES = tests/unit/chance.c tests/unit/test_groups.c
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
