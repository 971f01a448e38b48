#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each allocation is a malloc of its own, so that sanitizers see its bounds. */
struct arena_block {
    struct arena_block *next;
    struct arena_block **link_to_here;
    size_t size;
    max_align_t payload[];
};

void *memory_checked(void *memory)
{
    if (memory)
        return memory;
    fputs("pfcount: out of memory\n", stderr);
    _exit(125);
}

void *memory_allocate(size_t size)
{
    return memory_checked(malloc(size));
}

static size_t block_size(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        memory_checked(NULL);
    return sizeof(struct arena_block) + bytes;
}

static void *link_block(struct arena_block *block)
{
    *block->link_to_here = block;
    if (block->next)
        block->next->link_to_here = &block->next;
    return block->payload;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    struct arena_block *block = memory_checked(calloc(1, block_size(count, size)));
    block->size = count * size;
    block->next = arena->blocks;
    block->link_to_here = &arena->blocks;
    return link_block(block);
}

static struct arena_block *block_of(void *memory)
{
    return (void *)((char *)memory - offsetof(struct arena_block, payload));
}

void *arena_resize(void *memory, size_t size)
{
    struct arena_block *block = memory_checked(realloc(block_of(memory), block_size(size, 1)));
    block->size = size;
    return link_block(block);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (!items)
        return arena_alloc(arena, 1, size);
    if (block_of(items)->size < (count + 1) * size)
        items = arena_resize(items, 2 * count * size);
    memset((char *)items + count * size, 0, size);
    return items;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    length = strnlen(text, length);
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}
