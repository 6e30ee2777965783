tests_unit_run_SOURCES += %D%/test_csv.c %D%/test_data.c %D%/test_nothing_lost.c
tests_unit_run_SOURCES += %D%/test_jpeg.c %D%/test_npz.c
