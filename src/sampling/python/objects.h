/* Reads Python's objects, which may be changing or gone. All of this is safe in a signal handler, but sets errno. */
#pragma once

#include "sampling/python/interpreter.h"
#include "sampling/unwind/safe_read.h"

typedef struct {
    const nl_python_interpreter *python;
    bool is_direct;  /* the memory is known to be there, so the kernel need not read it */
    bool has_failed; /* a read has, and gave 0 */
    nl_read_cache cache;
} nl_python_reader;

/* It leaves the cache's bytes alone, which would take longer than a direct read of a stack. */
static inline void nl_python_reader_start(nl_python_reader *reader, bool is_direct)
{
    reader->python = nl_python;
    reader->is_direct = is_direct;
    reader->has_failed = false;
    reader->cache.end = 0;
}

/* A narrower field is the low part of its word. */
uintptr_t nl_python_word(nl_python_reader *reader, uintptr_t address);

static inline uintptr_t nl_python_field_of(nl_python_reader *reader, uintptr_t object, nl_python_field field)
{
    return nl_python_word(reader, object + reader->python->at[field]);
}

/* A longer text is cut. */
enum { NL_PYTHON_TEXT_BYTES = 4096 };

/* Copies a str as UTF-8, and returns its end, where there is a zero. It is empty if the object is NULL. */
char *nl_python_copy_text(nl_python_reader *reader, uintptr_t text, char *to);

/* Of a bytes object. */
size_t nl_python_size(nl_python_reader *reader, uintptr_t object);
uintptr_t nl_python_bytes(const nl_python_reader *reader, uintptr_t object);

/* The str `__name__` in a frame's globals, or 0. */
uintptr_t nl_python_module_name(nl_python_reader *reader, uintptr_t frame);

/* For 3.10, whose code does not know its class: the qualified name of the one whose method the frame runs, or 0. */
uintptr_t nl_python_class_name(nl_python_reader *reader, uintptr_t frame, uintptr_t code);
