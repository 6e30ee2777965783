AC_INIT([clexplore], [0.1.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install pkg-config])])
PKG_PROG_PKG_CONFIG

# All that is missing is named at once, so that one install is enough.
missing=
AC_DEFUN([CLX_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing
  $3"])])
CLX_NEED([NCURSES], [ncursesw >= 6.1], [ncurses (Debian: libncurses-dev, Fedora: ncurses-devel)])
CLX_NEED([INIH], [inih], [inih (Debian: libinih-dev, Fedora: inih-devel)])
CLX_NEED([JANSSON], [jansson], [jansson (Debian: libjansson-dev, Fedora: jansson-devel)])
CLX_NEED([PNG], [libpng], [libpng (Debian: libpng-dev, Fedora: libpng-devel)])
CLX_NEED([JPEG], [libjpeg], [libjpeg (Debian: libjpeg-dev, Fedora: libjpeg-turbo-devel)])
CLX_NEED([EXIF], [libexif], [libexif (Debian: libexif-dev, Fedora: libexif-devel)])
CLX_NEED([ZIP], [libzip], [libzip (Debian: libzip-dev, Fedora: libzip-devel)])
CLX_NEED([UTF8PROC], [libutf8proc], [utf8proc (Debian: libutf8proc-dev, Fedora: utf8proc-devel)])
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])], [missing="$missing
  libcsv (Debian: libcsv-dev, Fedora: libcsv-devel)"])
CLX_NEED([OPENCL], [OpenCL], [the OpenCL ICD loader (Debian: ocl-icd-opencl-dev, Fedora: ocl-icd-devel)])
saved_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $OPENCL_CFLAGS -DCL_TARGET_OPENCL_VERSION=300"
AC_CHECK_DECL([CL_DEVICE_PIPE_SUPPORT], [], [missing="$missing
  the OpenCL 3.0 headers (Debian: opencl-headers, Fedora: opencl-headers)"], [#include <CL/cl.h>])
CPPFLAGS=$saved_cppflags
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these packages are missing:$missing])])

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([sqrt], [m])

# The recorder is a plugin of Oclgrind, so it needs the headers of the LLVM that Oclgrind links.
AC_ARG_WITH([recorder], [AS_HELP_STRING([--without-recorder],
  [leave out the debugger, the profile and the search for undefined behaviour])])
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of the LLVM that Oclgrind was built with])
has_recorder=no
AS_IF([test "$with_recorder" != no], [
  oclgrind_llvm=$(ldd "$($CXX -print-file-name=liboclgrind.so 2>/dev/null)" 2>/dev/null |
    sed -n 's/^.libLLVM[[-.so]]*\([[0-9]]*\).*/\1/p')
  AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-$oclgrind_llvm llvm-config], [false])
  RECORDER_CXXFLAGS="-std=gnu++17 -fno-rtti -fno-access-control -isystem $($LLVM_CONFIG --includedir)"
  RECORDER_LIBS="-loclgrind $($LLVM_CONFIG --ldflags) $($LLVM_CONFIG --libs)"
  saved_cxxflags=$CXXFLAGS saved_libs=$LIBS
  CXXFLAGS="$CXXFLAGS $RECORDER_CXXFLAGS" LIBS="$RECORDER_LIBS $LIBS"
  AC_MSG_CHECKING([for the headers of Oclgrind and of its LLVM])
  AC_LANG_PUSH([C++])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <llvm/Config/llvm-config.h>
    #include <oclgrind/Plugin.h>
    static_assert(LLVM_VERSION_MAJOR == ${oclgrind_llvm:-LLVM_VERSION_MAJOR});]],
    [[return oclgrind::checkEnv("");]])], [has_recorder=yes])
  AC_LANG_POP([C++])
  AC_MSG_RESULT([$has_recorder])
  CXXFLAGS=$saved_cxxflags LIBS=$saved_libs])
AC_SUBST([RECORDER_CXXFLAGS])
AC_SUBST([RECORDER_LIBS])
AM_CONDITIONAL([WITH_RECORDER], [test $has_recorder = yes])
no_recorder="there will be no debugger, no profile and no search for undefined behaviour.
  They need a C++ compiler, and the headers of Oclgrind and of its LLVM
  (Debian: g++ oclgrind liboclgrind-dev llvm-${oclgrind_llvm:-14}-dev)"
AS_IF([test $has_recorder = no && test "$with_recorder" = yes], [AC_MSG_ERROR([$no_recorder])])

# Only `make check` needs these, and it fails without them.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_WARN([make check needs cmocka (Debian: libcmocka-dev, Fedora: libcmocka-devel)])])
AC_PATH_PROG([PYTHON], [python3], [python3])
for tool in python3 tmux clinfo zsh man; do
  AS_IF([command -v $tool >/dev/null], [], [AC_MSG_WARN([make check needs $tool])])
done

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings in src as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AS_IF([test $has_recorder = no], [AC_MSG_WARN([the recorder is left out, so $no_recorder])])
