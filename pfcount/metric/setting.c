#include "pfcount/metric/setting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "base/host_file.h"
#include "base/text.h"
#include "base/topology.h"
#include "libevents/devices.h"
#include "libevents/host_model.h"

void reservations_add(struct reservations *sum, struct reservations more)
{
    sum->lack = sum->lack ? sum->lack : more.lack;
    sum->doubt = sum->doubt ? sum->doubt : more.doubt;
    sum->counts_domains |= more.counts_domains;
    sum->has_uncore |= more.has_uncore;
    sum->has_own |= more.has_own;
    sum->has_kernel_level |= more.has_kernel_level;
}

static long double count_online(struct arena *arena, enum domain domain)
{
    struct cpu_list online = {0};
    struct error unused;
    return online_cpus(arena, &online, &unused) ? (long double)domain_count(domain, &online) : NAN;
}

static bool has_smt(struct arena *arena)
{
    const char *active = host_read(arena, CPUS_FOLDER "/smt/active");
    return active ? text_same(active, "1")
                  : strpbrk(domain_key(arena, DOMAIN_CORE, 0), ",-") != NULL;
}

/* Never for a task, even without SMT: the formulas that test it are made for whole cores. */
static bool counts_whole_cores(struct arena *arena, const struct metric_setting *setting)
{
    const struct cpu_list *cpus = &setting->cpus;
    struct cpu_list siblings = {0};
    struct error unused;
    for (size_t i = 0; i < cpus->count; i++) {
        cpu_list_parse(arena, domain_key(arena, DOMAIN_CORE, cpus->cpus[i]), &siblings, &unused);
        for (size_t j = 0; j < siblings.count; j++)
            if (!cpu_list_has(cpus, siblings.cpus[j]))
                return false;
    }
    return setting->counts_cpus;
}

static long double tsc_frequency(void)
{
#if defined(__x86_64__)
    unsigned over = 0;
    unsigned times = 0;
    unsigned crystal = 0;
    unsigned unused = 0;
    if (!secure_getenv("PFCOUNT_SYSROOT") && __get_cpuid(0x15, &over, &times, &crystal, &unused) &&
        over && times && crystal)
        return (long double)crystal * times / over;
#endif
    const char *nominal = strstr(host_identity()->name, " @ ");
    return nominal ? strtold(nominal + strlen(" @ "), NULL) * 1e9L : NAN;
}

static long double slots_of(struct arena *arena, const struct core_kind *kind)
{
    if (!kind)
        return NAN;
    const char *text =
        kind->is_on_paper ? NULL : host_read(arena, DEVICES "/%s/caps/slots", kind->device);
    unsigned slots = kind->is_on_paper ? arm_slots(strtoull(kind->identifier, NULL, 16))
                     : text            ? (unsigned)strtoul(text, NULL, 0)
                                       : 0;
    return slots ? (long double)slots : NAN;
}

static long double constant_of_host(struct arena *arena, const char *name,
                                    struct reservations *reservations)
{
    static const struct {
        const char *name;
        enum domain domain;
    } counts[] = {{"num_packages", DOMAIN_SOCKET},
                  {"num_dies", DOMAIN_DIE},
                  {"num_cores", DOMAIN_CORE},
                  {"num_cpus_online", DOMAIN_CPU},
                  {"num_cpus", DOMAIN_CPU}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        reservations->counts_domains = text_same(name, counts[i].name);
        if (reservations->counts_domains)
            return count_online(arena, counts[i].domain);
    }
    if (text_same(name, "smt_on"))
        return has_smt(arena);
    if (text_same(name, "has_pmem"))
        return access(host_path(arena, "/sys/firmware/acpi/tables/NFIT"), F_OK) == 0;
    return text_same(name, "system_tsc_freq") ? tsc_frequency() : NAN;
}

long double setting_constant(struct arena *arena, const struct metric_setting *setting,
                             const struct core_kind *kind, const char *name,
                             struct reservations *reservations)
{
    if (text_same(name, "core_wide"))
        return counts_whole_cores(arena, setting);
    if (text_same(name, "target_cpu"))
        return setting->counts_cpus;
    bool is_slots = text_same(name, "slots");
    long double value =
        is_slots ? slots_of(arena, kind) : constant_of_host(arena, name, reservations);
    const struct chip *paper = chip_on_paper(setting->model);
    if (isnan(value))
        reservations->lack =
            arena_printf(arena, "it needs #%s, which this machine does not tell", name);
    else if (is_slots ? paper && paper->is_guessed : paper || setting->is_replayed)
        reservations->doubt = arena_printf(arena, "takes #%s to be %Lg", name, value);
    return value;
}

bool setting_excludes(const struct metric_setting *setting, const struct core_kind *kind)
{
    if (!kind || kind->is_on_paper || setting->cpus.count == 0)
        return false;
    struct arena scratch = {0};
    struct cpu_list own = device_cpus(&scratch, kind->device);
    bool is_left_out = own.count > 0 && !cpu_lists_meet(&own, &setting->cpus);
    arena_release(&scratch);
    return is_left_out;
}
