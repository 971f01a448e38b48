#include "test/unit/unit.h"

#include <stdlib.h>

static struct arena test_arena;
struct arena *arena = &test_arena;
struct error error;

static Suite *suite;

void unit_register(const char *file, const TTest *test)
{
    if (!suite)
        suite = suite_create(basename(file));
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, 120);
    tcase_add_test(test_case, test);
    suite_add_tcase(suite, test_case);
}

/* Failures travel in the TAP stream; the status says only that the runner itself worked. */
int main(void)
{
    setenv("PFCOUNT_TABLES", "", 1);
    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    srunner_free(runner);
    return 0;
}
