#pragma once

/* Neither inlined, cloned nor merged with another function. */
#ifdef __clang__
#define KEEP __attribute__((noinline, used))
#else
#define KEEP __attribute__((noipa, used))
#endif

/* These call `step` 9, 2 and 4 times. */
void call_twin(void (*step)(void));
void library_work(void (*step)(void));
void library_indirect(void (*step)(void));
