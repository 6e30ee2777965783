libengine_a_SOURCES += %D%/drivers.c %D%/inventory.c %D%/packages.c %D%/system.c %D%/worker.c
