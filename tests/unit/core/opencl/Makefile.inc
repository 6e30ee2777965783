tests_unit_run_SOURCES += %D%/test_property_rows.c
