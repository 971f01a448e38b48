Name:           pfcount
Version:        2.0.0
Release:        1%{?dist}
Summary:        Count a command's hardware and software events
License:        MIT
Source0:        pfcount-%{version}.tar.gz
# This is tools/perf/pmu-events/arch of Linux; `make rpm` packs it.
Source1:        pfcount-tables-%{version}.tar.gz
BuildRequires:  gcc gcc-c++ libstdc++-static make pkgconf-pkg-config
BuildRequires:  elfutils-libelf-devel jansson-devel libcsv-devel libpfm-devel zlib-devel
Recommends:     pfcount-tables = %{version}-%{release}
%ifarch x86_64 aarch64
%global with_tool 1
BuildRequires:  valgrind-devel valgrind-tools-devel
Recommends:     pfcount-valgrind = %{version}-%{release}
%endif

%description
pfcount runs a command and prints how many times each CPU or kernel event
happened in it. Every count is exact or marked. It repeats and compares
commands, fails a CI job past a limit, runs suites of benchmarks, and counts
functions, regions, running processes, CPUs and cgroups.

%if 0%{?with_tool}
%package valgrind
Summary:        Valgrind tool with which pfcount counts without a PMU
# Valgrind's core is linked in. It is under GPL-3.0-or-later from Valgrind 3.26 on.
License:        MIT AND (GPL-2.0-or-later OR GPL-3.0-or-later)
Requires:       pfcount = %{version}-%{release}

%description valgrind
With this tool, pfcount --simulate counts instructions, branches and cache
misses exactly, by task and by function, without hardware counters.
%endif

%package tables
Summary:        CPU vendors' events and metrics for pfcount
License:        GPL-2.0-only
BuildArch:      noarch
Requires:       pfcount = %{version}-%{release}

%description tables
The events, metrics and top-down formulas of Intel, AMD, Arm and IBM CPUs, as
the Linux kernel's source has them, in the index that pfcount reads.

%prep
%setup -q -a 1

%build
%configure --disable-static-link %{?with_tool:--enable-simulator}
%make_build
PFCOUNT_TABLES=tables pfcount/pfcount --import-tables tables

%install
%make_install

%files
%license COPYING
%doc NEWS README
%{_bindir}/pfcount
%{_includedir}/pfcount.h
%{_datadir}/bash-completion/completions/pfcount
%{_datadir}/fish/vendor_completions.d/pfcount.fish
%{_datadir}/pkgconfig/pfcount.pc
%{_datadir}/zsh/site-functions/_pfcount
%{_mandir}/man?/pfcount*

%if 0%{?with_tool}
%files valgrind
%license COPYING
%{_libexecdir}/pfcount
%endif

%files tables
%{_datadir}/pfcount

%changelog
* Tue Dec 29 2026 The pfcount authors <pfcount@example.org> - 2.0.0-1
- Release 2.0.0. NEWS lists what it gives.
