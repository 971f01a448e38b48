/* UNIT_TEST(name) { ... } defines a Check test and registers it. Each runs in its own process. */
#pragma once

#include <check.h>
#include <string.h>

#include "base/error.h"

/* Fresh for each test. */
extern struct arena *arena;
extern struct error error;

void unit_register(const char *file, const TTest *test);

#define UNIT_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    START_TEST(name)                                                                               \
    {                                                                                              \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        unit_register(__FILE__, name);                                                             \
    }                                                                                              \
    static void name##_body(void)

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", (text), (part))
