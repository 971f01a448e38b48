AC_INIT([pfcount], [2.0.0])
AC_CONFIG_SRCDIR([base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AC_PROG_AWK
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [treat warnings as errors]))
AC_ARG_ENABLE([sanitizers], AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan]))
AC_ARG_ENABLE([static-link],
  AS_HELP_STRING([--disable-static-link], [build a PIE that uses shared libraries]))

AC_DEFUN([PFCOUNT_LIBRARY],
  [AC_CHECK_LIB([$1], [$2], [], [AC_MSG_ERROR([lib$1 is missing; on Debian, install $3])])])
AC_SEARCH_LIBS([lgamma], [m])
PFCOUNT_LIBRARY([z], [inflate], [zlib1g-dev])
PFCOUNT_LIBRARY([elf], [elf_version], [libelf-dev])
PFCOUNT_LIBRARY([csv], [csv_parse], [libcsv-dev])
PFCOUNT_LIBRARY([jansson], [json_loadb], [libjansson-dev])
PFCOUNT_LIBRARY([pfm], [pfm_initialize], [libpfm4-dev])
PFCOUNT_LIBRARY([supc++], [__cxa_demangle], [g++])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_NOTICE([make check needs the Check library])])

PFCOUNT_SIMULATOR

AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZER_FLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all"
   AC_DEFINE([WITH_SANITIZERS], [1], [Whether ASan and UBSan are built in.])
   enable_static_link=no])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])

dnl libpfm4's tables cost 41,000 relocations in any position-independent build.
AS_IF([test "$enable_static_link" != no],
  [AC_MSG_CHECKING([whether the libraries can be linked statically])
   saved_LDFLAGS=$LDFLAGS saved_LIBS=$LIBS
   LDFLAGS="$LDFLAGS -static"
   dnl A later libelf needs libzstd, but only where sections are decompressed.
   LIBS="$LIBS $($PKG_CONFIG --static --libs libelf 2>/dev/null)"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[
       #include <libelf.h>
       __attribute__((weak)) void eu_search_tree_init(void) {}
       __attribute__((weak)) void eu_search_tree_fini(void) {}]],
       [return elf_compress(elf_getscn(elf_begin(0, ELF_C_READ, 0), 1), 0, 0) + elf_end(0);])],
     [enable_static_link=yes], [enable_static_link=no LIBS=$saved_LIBS])
   AS_IF([test $enable_static_link = yes],
     [AC_LINK_IFELSE([AC_LANG_CALL([], [elf_end])], [],
       [AC_DEFINE([LIBELF_LACKS_TREES], [1], [Whether libelf.a is that of elfutils 0.192.])])])
   LDFLAGS=$saved_LDFLAGS
   AC_MSG_RESULT([$enable_static_link])])
AS_IF([test "$enable_static_link" = yes],
  [LINK_MODE_LDFLAGS="-static"],
  [LINK_MODE_CFLAGS="-fPIE" LINK_MODE_LDFLAGS="-pie -Wl,-z,relro,-z,now"])

AC_SUBST([SANITIZER_FLAGS])
AC_SUBST([WERROR])
AC_SUBST([LINK_MODE_CFLAGS])
AC_SUBST([LINK_MODE_LDFLAGS])
AC_CONFIG_FILES([Makefile markers/pfcount.pc])
AC_OUTPUT
