tests_unit_run_SOURCES += %D%/sample.c %D%/test_lexer.c %D%/test_outline.c %D%/test_preprocess.c
