tests_unit_run_SOURCES += %D%/test_file_form.c %D%/test_text_buffer.c %D%/test_typing.c
