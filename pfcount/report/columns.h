/* The one table of what a row says to a program: CSV's columns, and JSON's keys. */
#pragma once

#include "pfcount/result/result.h"

/* In the order printed. A new column of CSV must come after all that it has. */
enum column_id {
    COLUMN_EVENT,
    COLUMN_VALUE,
    COLUMN_UNIT,
    COLUMN_QUALITY,
    COLUMN_RAW,
    COLUMN_COVERAGE,
    COLUMN_COMMAND,
    COLUMN_PLACE,
    COLUMN_TIME,
    COLUMN_STDDEV,
    COLUMN_MIN,
    COLUMN_MEDIAN,
    COLUMN_MAX,
    COLUMN_RUNS,
    COLUMN_RUNNING_TIME,
    COLUMN_SPREAD,
    COLUMN_REASON,
    COLUMN_REMARK,
    COLUMN_METRIC,
    COLUMN_AT,
    COLUMN_PART,
    COLUMN_OBJECT,
    COLUMN_PROGRAM,
    COLUMN_PID,
    COLUMN_TID,
    COLUMN_CANONICAL,
    COLUMN_LEVELS,
    COLUMN_DOMAIN,
    COLUMN_GAUGE,
    COLUMN_LENGTH,
    COLUMN_TYPED,
    COLUMN_STEADY,
    COLUMN_LEVEL,
    COLUMN_PARENT,
    COLUMN_OVER_THRESHOLD,
    COLUMN_BOTTLENECK,
    COLUMN_AGAINST,
    COLUMN_WEAKER_QUALITY,
    COLUMN_BASELINE,
    COLUMN_CHANGE,
    COLUMN_LOW,
    COLUMN_HIGH,
    COLUMN_VERDICT,
    COLUMN_LIMIT,
    COLUMN_GATE,
    COLUMN_CASE,
    COLUMN_DATE,
    COLUMN_TAGS,
    COLUMN_PARAMETERS,
    COLUMN_FILTER,
    COLUMN_COUNT,
};

enum column_type {
    TYPE_TEXT,
    TYPE_NUMBER,
    TYPE_FLAG, /* Its number is 1, 0 or null. */
    TYPE_RUNS, /* These two are read from the row itself. */
    TYPE_POINT,
    TYPE_PAIRS, /* An object in JSON, and its text in CSV. */
};

enum column_use {
    IN_CSV = 1 << 0,
    IN_ROW = 1 << 1,           /* Of JSON and JSON Lines. */
    IN_COMPARED_LINE = 1 << 2, /* Of JSON Lines, if the row has a comparison. */
    IN_COMPARISON = 1 << 3,
    IN_LINE = 1 << 4, /* Of JSON Lines, which has no document to say it. */
    UNLESS_NULL = 1 << 5,
};

struct column {
    char name[16];
    enum column_type type;
    unsigned uses;
};

extern const struct column columns[COLUMN_COUNT];

/* What a row has in each column. NULL and NAN are null. */
struct fields {
    const char *texts[COLUMN_COUNT];
    long double numbers[COLUMN_COUNT];
    struct pairs tags, parameters;
};

void fields_fill(struct fields *fields, struct arena *arena, const struct result *result,
                 const struct row *row);
/* Then the columns that CSV and JSON Lines alone have. */
void fields_add_origin(struct fields *fields, struct arena *arena, const struct result *result,
                       const struct row *row);
