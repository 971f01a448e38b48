WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla -Wimplicit-fallthrough \
	-Wframe-larger-than=16384 $(WERROR)
COMMON_CFLAGS = -std=gnu11 $(LINK_MODE_CFLAGS) $(SANITIZER_FLAGS)

AM_CPPFLAGS = -include config.h -I$(srcdir) -DSIMULATOR_FOLDER='"$(pkglibexecdir)"' \
	-DTABLES_FOLDER='"$(pkgdatadir)"'
AM_CFLAGS = $(COMMON_CFLAGS) $(WARNINGS)
ARFLAGS = cr

# The program and the tests link the same archives, in this order.
ARCHIVES = pfcount/libpfcount.a libevents/libevents.a arch/libarch.a base/libbase.a
noinst_LIBRARIES = $(ARCHIVES)

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = HACKING man/report.png bootstrap .ci .clang-format .clang-tidy
FUZZ_TARGETS =
GUEST_TESTS =
dist_man_MANS = man/pfcount.1 man/pfcount.h.3 man/pfcount-formats.5 man/pfcount-events.7 \
	man/pfcount-guide.7

# The index is there only if bootstrap has fetched the tables.
install-data-local:
	test ! -f tables/tables.index || { $(MKDIR_P) '$(DESTDIR)$(pkgdatadir)' && \
		$(INSTALL_DATA) tables/tables.index '$(DESTDIR)$(pkgdatadir)'; }
uninstall-local:
	rm -f '$(DESTDIR)$(pkgdatadir)/tables.index'

include base/Makemodule.am
include arch/Makemodule.am
include libevents/Makemodule.am
include pfcount/Makemodule.am
include markers/Makemodule.am
include simulator/Makemodule.am
include packaging/Makemodule.am
include test/Makemodule.am
