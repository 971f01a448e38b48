/* From the name of a function or variable to its place in an ELF file. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/strings.h"
#include "base/text.h"

enum symbol_kind {
    SYMBOL_CODE,
    SYMBOL_DATA, /* A variable, or anything else that has an address. */
};

/*
 * What the user typed: [FILE:]NAME[@VERSION] or [FILE:]ADDRESS. FILE is the base name of a
 * program, a library or, for a static symbol, a source file. A C++ or Rust NAME may be mangled, as
 * nm -C prints it, or without parameters, as space::work. ADDRESS is as nm(1) prints it, after 0x.
 */
struct symbol_query {
    const char *typed;
    enum symbol_kind kind;
    const char *file; /* May be NULL, as may `version`. */
    const char *name; /* NULL for an address. */
    const char *version;
    uint64_t address;
    struct nearest nearest; /* Among the names in every file that lacked it. */
};

struct symbol {
    const char *name; /* As in the file, so perhaps mangled; NULL for a bare address. */
    uint64_t address; /* Before the file is relocated. */
    uint64_t size;
};

/* A symbol and then the clones that the compiler made of it, such as work.isra.0. */
struct symbol_match {
    const char *path;
    struct symbol *items;
    size_t count;
    bool indirect;              /* An IFUNC: the one item only picks the code that will run. */
    struct strings sharers;     /* Other functions that the linker has given the same code. */
    bool is_go, makes_contexts; /* The file runs code on stacks of its own. */
};

enum symbol_result {
    SYMBOL_FOUND,
    SYMBOL_ABSENT,
    SYMBOL_UNUSABLE, /* Ambiguous, of the wrong kind, or unreadable; the error says which. */
    SYMBOL_UNSURE,   /* Absent so far, but the program may load or run other code. */
};

struct symbol_query symbol_query_parse(struct arena *arena, const char *typed,
                                       enum symbol_kind kind);

/* Whether it has a * ? or [ that is no part of a name in C++, Rust or Go. */
bool symbol_is_pattern(const char *typed);

/* Each function that a pattern matches, named as nm -C does. Its clones have the same name. */
struct symbol_match symbol_find_all(struct arena *arena, const char *path,
                                    const struct symbol_query *query);

/* Searches one file and its separate debug file. What is not ELF has no symbols. */
enum symbol_result symbol_find(struct arena *arena, const char *path, struct symbol_query *query,
                               struct symbol_match *match, struct error *error);

/*
 * Searches a program that has not started, then the libraries that it needs. Fills the error for
 * every result but SYMBOL_FOUND. A script, a shell or a user of dlopen gives SYMBOL_UNSURE.
 */
enum symbol_result symbol_find_in_program(struct arena *arena, const char *program,
                                          struct symbol_query *query, struct symbol_match *match,
                                          struct error *error);

/*
 * Whether a program and its libraries call nothing that forks, execs or loads more code. One that
 * is static and stripped passes, and so does one that makes such system calls itself.
 */
bool program_runs_alone(struct arena *arena, const char *program);

/* Says that `where` lacks the symbol, and suggests the nearest name. Returns false. */
bool symbol_explain_absence(const struct symbol_query *query, const char *where,
                            struct error *error);
