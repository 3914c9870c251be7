#include "sampling/python/stack.h"

#include <string.h>

#include "base/array.h"

/* Since 3.12, the interpreter's loop puts a frame of its own on the native stack, above the frames that it runs. Before
 * that it has a *C frame* there, and those form a list. */
enum { FIRST_OWNER_OF_LOOPS = 3, MOST_STEPS = 4 * NL_MOST_FRAMES, MOST_THREADS = 8192, TAG_BITS = 3 };

typedef struct {
    nl_python_reader frames, codes; /* which lie apart, so each has a cache */
    nl_python_stack *stack;
    uint32_t placed; /* so many frames have their place */
    struct {
        uintptr_t code;
        uint32_t index;
    } seen[31]; /* a deep stack has the same few many times, and each would cost a system call */
} walk;

static uintptr_t innermost_frame(nl_python_reader *reader, uintptr_t state)
{
    bool is_in_c_frame = reader->python->minor == 11 || reader->python->minor == 12;
    uintptr_t holder = is_in_c_frame ? nl_python_field_of(reader, state, NL_PY_THREAD_C_FRAME) : state;
    return nl_python_field_of(reader, holder, NL_PY_THREAD_FRAME);
}

static bool is_running(nl_python_reader *reader, uintptr_t state, pthread_t id)
{
    return nl_python_field_of(reader, state, NL_PY_THREAD_ID) == (uintptr_t)id && innermost_frame(reader, state);
}

static uintptr_t search_state(nl_python_reader *reader, pthread_t id)
{
    uintptr_t interpreter = nl_python_field_of(reader, reader->python->runtime, NL_PY_RUNTIME_INTERPRETERS);
    for (int steps = 0; interpreter && steps < MOST_THREADS; steps++) {
        uintptr_t state = nl_python_field_of(reader, interpreter, NL_PY_INTERPRETER_THREADS);
        for (; state && steps < MOST_THREADS; state = nl_python_field_of(reader, state, NL_PY_THREAD_NEXT), steps++)
            if (is_running(reader, state, id))
                return state;
        interpreter = nl_python_field_of(reader, interpreter, NL_PY_INTERPRETER_NEXT);
    }
    return 0;
}

/* 0 unless the thread is running Python. */
static uintptr_t find_state(nl_python_reader *reader, nl_python_thread *thread)
{
    uintptr_t state = thread->state;
    if (!state || !is_running(reader, state, thread->id))
        state = search_state(reader, thread->id);
    thread->state = state;
    return state;
}

/* A frame that has yet to start is at its first. */
static uint32_t instruction_of(walk *work, uintptr_t frame, uintptr_t code)
{
    enum { INSTRUCTION_BYTES = 2 };
    const nl_python_interpreter *python = work->frames.python;
    uintptr_t instruction = nl_python_field_of(&work->frames, frame, NL_PY_FRAME_INSTRUCTION);
    uintptr_t start = code + python->at[NL_PY_CODE_INSTRUCTIONS];
    if (python->at[NL_PY_CODE_COPIES]) {
        uintptr_t copies = nl_python_field_of(&work->codes, code, NL_PY_CODE_COPIES); /* their number comes first */
        uint32_t copy = (uint32_t)nl_python_field_of(&work->frames, frame, NL_PY_FRAME_COPY);
        start = nl_python_word(&work->codes, copies + sizeof copies * (1 + (uintptr_t)copy));
    }
    uintptr_t index = python->minor == 10 ? (uint32_t)instruction : (instruction - start) / INSTRUCTION_BYTES;
    return index <= NL_FRAME_PART ? (uint32_t)index : 0;
}

/* In the code table, or 0. */
static uint32_t index_of(walk *work, uintptr_t frame, uintptr_t code)
{
    __typeof__(&work->seen[0]) seen = &work->seen[code % NL_COUNT(work->seen)];
    if (seen->code == code)
        return seen->index;
    bool is_code = nl_python_field_of(&work->codes, code, NL_PY_OBJECT_TYPE) == work->codes.python->code_type;
    seen->code = code;
    return seen->index = is_code ? nl_code_table_find(&work->codes, frame, code) : 0;
}

/* False if it is no frame. */
static bool add_frame(walk *work, uintptr_t frame)
{
    uintptr_t code = nl_python_field_of(&work->frames, frame, NL_PY_FRAME_CODE) & ~(uintptr_t)TAG_BITS;
    uint32_t index = index_of(work, frame, code);
    if (!index)
        return nl_code_table_is_full();
    nl_python_stack *stack = work->stack;
    nl_code_kind kind = nl_code_table_at(index)->kind;
    nl_python_frame found = {.function = index, .code = index, .instruction = instruction_of(work, frame, code)};
    if (kind != NL_LEFT_OUT_CODE)
        stack->frames[stack->count++] = (nl_stack_word){.value = nl_python_frame_pack(found)};
    stack->is_workers = kind == NL_WORKER_START;
    return true;
}

static void place_frames(walk *work, uintptr_t place)
{
    while (work->placed < work->stack->count)
        work->stack->frames[work->placed++].place = place;
}

/* After a worker's start it goes on only to find the place of that frame. */
static bool read_frames(walk *work, uintptr_t state)
{
    nl_python_reader *reader = &work->frames;
    nl_python_stack *stack = work->stack;
    int minor = reader->python->minor;
    uintptr_t c_frame = minor < 12 ? nl_python_field_of(reader, state, NL_PY_THREAD_C_FRAME) : 0;
    uintptr_t frame = innermost_frame(reader, state);
    for (int steps = 0; frame && steps < MOST_STEPS && stack->count < NL_MOST_FRAMES; steps++) {
        uint8_t owner = (uint8_t)nl_python_field_of(reader, frame, NL_PY_FRAME_OWNER);
        if (minor >= 12 && owner >= FIRST_OWNER_OF_LOOPS)
            place_frames(work, frame);
        else if (!stack->is_workers && !add_frame(work, frame))
            return false;
        frame = nl_python_field_of(reader, frame, NL_PY_FRAME_PREVIOUS);
        if (c_frame && (minor == 10 || owner)) {
            place_frames(work, c_frame);
            c_frame = nl_python_field_of(&work->codes, c_frame, NL_PY_C_FRAME_PREVIOUS);
        }
        if (stack->is_workers && work->placed == stack->count)
            frame = 0;
    }
    stack->is_whole = !frame;
    return !work->frames.has_failed && !work->codes.has_failed;
}

static void start(walk *work, nl_python_stack *stack, bool is_direct)
{
    nl_python_reader_start(&work->frames, is_direct);
    nl_python_reader_start(&work->codes, is_direct);
    memset(work->seen, 0, sizeof work->seen);
    work->stack = stack;
    work->placed = stack->count = 0;
    stack->is_whole = true;
    stack->is_workers = false;
}

bool nl_python_stack_read(nl_python_stack *stack, nl_python_thread *thread)
{
    walk work;
    start(&work, stack, false);
    uintptr_t state = work.frames.python && thread->id ? find_state(&work.frames, thread) : 0;
    work.frames.has_failed = false; /* another thread's state may have gone meanwhile */
    if (!state || read_frames(&work, state))
        return true;
    start(&work, stack, false);
    return false;
}

void nl_python_stack_read_again(nl_python_stack *stack)
{
    walk work;
    start(&work, stack, true);
    uintptr_t state = (uintptr_t)work.frames.python->own_thread_state();
    if (state)
        read_frames(&work, state);
}
