tests_unit_run_SOURCES += %D%/scenes.c %D%/test_cell.c %D%/test_state.c %D%/test_timeline.c
