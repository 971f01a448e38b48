dnl Finds out whether our Valgrind tool can be built against the installed Valgrind.
AC_DEFUN([PFCOUNT_SIMULATOR],
[AC_ARG_ENABLE([simulator],
  AS_HELP_STRING([--disable-simulator], [do not build the Valgrind tool]))
AC_MSG_CHECKING([whether the Valgrind tool can be built])
valgrind_arch=`$PKG_CONFIG --variable=arch valgrind 2>/dev/null`
AS_CASE([$enable_simulator:$host_cpu:$valgrind_arch],
  [no:*], [have_simulator=no],
  [*:x86_64:amd64], [have_simulator=yes SIMULATOR_CFLAGS=],
  [*:aarch64:arm64], [have_simulator=yes SIMULATOR_CFLAGS=-mno-outline-atomics],
  [have_simulator=no])
AS_IF([test $have_simulator = yes],
  [valgrind_folder=`$PKG_CONFIG --libs-only-L valgrind | sed 's/^-L//; s/ *$//'`
   SIMULATOR_CFLAGS="$SIMULATOR_CFLAGS `$PKG_CONFIG --cflags valgrind | sed 's/-I/-isystem /g'` \
-fno-stack-protector -fno-builtin -fno-strict-aliasing -fno-pie -U_FORTIFY_SOURCE \
-DVGA_$valgrind_arch=1 -DVGO_linux=1 -DVGP_${valgrind_arch}_linux=1 \
-DVGPV_${valgrind_arch}_linux_vanilla=1"
   SIMULATOR_LDFLAGS="-static -nodefaultlibs -nostartfiles -u _start -s \
-Wl,--build-id=none,-Ttext-segment=`$PKG_CONFIG --variable=valt_load_address valgrind` \
-Wl,--wrap=vgPlain_getenv,--wrap=vgPlain_mkstemp,--wrap=vgPlain_unlink \
-Wl,--wrap=sanityCheckIRSB,--wrap=cprop_BB,--wrap=do_deadcode_BB \
-Wl,--wrap=vgPlain_di_notify_mmap,--wrap=vgPlain_should_we_trace_this_child \
`$PKG_CONFIG --libs valgrind` `ls "$valgrind_folder"/libgcc-sup-$valgrind_arch-linux.a 2>/dev/null`"
   dnl It uses parts of the core that are not promised to tools, so only the whole can tell.
   $CC -std=gnu11 -I"$srcdir" $SIMULATOR_CFLAGS -o conftest "$srcdir"/simulator/*.c \
     $SIMULATOR_LDFLAGS >&AS_MESSAGE_LOG_FD 2>&1 || have_simulator=no
   rm -f conftest])
AC_MSG_RESULT([$have_simulator])
AS_IF([test $have_simulator = no && test "$enable_simulator" = yes],
  [AC_MSG_ERROR([the Valgrind tool cannot be built; on Debian, install valgrind])])
AC_DEFINE_UNQUOTED([SIMULATOR_VALGRIND], ["`$PKG_CONFIG --modversion valgrind 2>/dev/null`"],
  [The Valgrind that the tool is built from.])
AC_SUBST([SIMULATOR_CFLAGS])
AC_SUBST([SIMULATOR_LDFLAGS])
AM_CONDITIONAL([HAVE_SIMULATOR], [test $have_simulator = yes])])
