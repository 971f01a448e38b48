/*
 * Arm's SW_INCR, whose event code is 0, counts writes to PMSWINC_EL0, which only the kernel may
 * make. Writing N to /sys/module/sw_incr/parameters/increment makes N of them.
 */
#include <linux/module.h>

#include <asm/sysreg.h>

#define EVERY_COUNTER 0x7fffffff

static int increment(const char *text, const struct kernel_param *unused)
{
    unsigned long count = 0;
    int status = kstrtoul(text, 10, &count);
    for (; count > 0; count--)
        write_sysreg(EVERY_COUNTER, pmswinc_el0);
    isb();
    return status;
}

static const struct kernel_param_ops increment_ops = {.set = increment};
module_param_cb(increment, &increment_ops, NULL, 0200);
MODULE_LICENSE("Dual MIT/GPL");
