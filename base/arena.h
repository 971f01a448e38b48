/* Memory that is released all at once. A zeroed arena is empty and ready. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For qsort. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

struct arena {
    struct arena_block *blocks;
};

/* Zeroed memory. No allocation returns NULL: exhaustion ends the program with status 125. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Gives an allocation another size. It may move, and what is added is not zeroed. */
void *arena_resize(void *memory, size_t size);

/* Makes room for one more zeroed item in an array that only this function has allocated. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);
/* Appends a zeroed item to `items`, which may move, and gives its address. */
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_grow(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

void arena_release(struct arena *arena);

/* Passes on what an allocator returned, or ends the program if that is NULL. */
void *memory_checked(void *memory);
/* A checked malloc for Jansson, which would report a lack of memory as damage. */
void *memory_allocate(size_t size);
