#include "pfcount/import/entry.h"
#include "test/unit/unit.h"

static bool imports(const char *text)
{
    json_t *object = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(object);
    bool is_imported = entry_import(&(struct table_contents){.arena = arena}, object, &error);
    json_decref(object);
    return is_imported;
}

#define METRIC(more) "{\"MetricName\": \"m\", \"MetricExpr\": \"a / b\", " more "}"

UNIT_TEST(a_metrics_bad_field_is_refused_like_an_events)
{
    ck_assert(imports(METRIC("\"ScaleUnit\": \"100%\"")));
    ck_assert(!imports(METRIC("\"ScaleUnit\": \"%\"")));
    assert_contains(error.cause, "m: ScaleUnit must begin with a factor");
    ck_assert(!imports(METRIC("\"Unit\": [\"cpu_atom\"]")));
    ck_assert(!imports(METRIC("\"MetricThreshold\": {}")));
    ck_assert(!imports("{\"MetricName\": \"m\", \"MetricExpr\": []}"));
    assert_contains(error.cause, "MetricExpr is neither text nor a number");
}
