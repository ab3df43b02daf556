/* An index over valid SPIR-V, and the three passes that annotate it: what each constant comes to
 * after specialization, what the code does with each variable, and how much memory it shares. */
#ifndef WPL_SPIRV_MODULE_H
#define WPL_SPIRV_MODULE_H

#include "heap.h"

#include <spirv.h>

enum { WPL_SPIRV_HEADER_WORDS = 5 };

/* As a member number: the id itself. */
#define WPL_ITSELF UINT32_MAX

enum { WPL_USE_MENTION = 1, WPL_USE_READ = 2, WPL_USE_WRITE = 4 };

typedef struct wpl_spirv_id {
    uint32_t definition;                    /* its instruction's number; 0 for none */
    uint32_t last_note;                     /* heads the chain of its names and decorations */
    uint8_t use;                            /* WPL_USE_ bits */
    bool known;                             /* a constant whose lanes are set */
    uint64_t lanes[4];                      /* of a constant: its bits, zero-extended */
    uint64_t shared_size, shared_alignment; /* of a type */
} wpl_spirv_id;

typedef struct wpl_spirv {
    const uint32_t *words;
    size_t word_count;
    /* Numbered from 1. Number 0 is an OpNop with zeros after it, so no lookup gives NULL. */
    const uint32_t **instructions;
    uint32_t *earlier_note;
    uint32_t count, first_function;
    wpl_spirv_id *ids;
    uint32_t id_bound;
    uint32_t entry_point;
    const char *entry_name;
    wpl_heap heap;
} wpl_spirv;

static inline SpvOp wpl_opcode(const uint32_t *op) { return (SpvOp)(op[0] & SpvOpCodeMask); }
static inline uint32_t wpl_word_count(const uint32_t *op) { return op[0] >> SpvWordCountShift; }

static inline const uint32_t *wpl_spirv_find(const wpl_spirv *module, uint32_t id) {
    return module->instructions[id < module->id_bound ? module->ids[id].definition : 0];
}

/* The type of the value that a variable holds. */
static inline uint32_t wpl_spirv_pointee(const wpl_spirv *module, const uint32_t *variable) {
    return wpl_spirv_find(module, variable[1])[3];
}

/* `words` must outlive the module. Free its heap afterwards, whatever this returns. */
wpl_result wpl_spirv_index(wpl_spirv *module, const uint32_t *words, size_t word_count);

/* "" where there is none. */
const char *wpl_spirv_name(const wpl_spirv *module, uint32_t id, uint32_t member);

/* The decoration's operands, or NULL where it is absent. */
const uint32_t *wpl_spirv_decoration(const wpl_spirv *module, uint32_t id, uint32_t member,
                                     SpvDecoration decoration);

/* Its first operand, or 0. */
uint32_t wpl_spirv_decorated(const wpl_spirv *module, uint32_t id, uint32_t member,
                             SpvDecoration decoration);

/* WPL_STRUCT for what is not a scalar. */
wpl_type wpl_spirv_scalar(const wpl_spirv *module, uint32_t type);

/* A value for the specialization constants that have this id. */
typedef struct wpl_constant {
    uint32_t id, size;
    uint64_t bits;
} wpl_constant;

void wpl_spirv_specialize(wpl_spirv *module, const wpl_constant *constants, size_t count);
void wpl_spirv_trace_uses(wpl_spirv *module);

/* These need the two passes above. */
wpl_result wpl_spirv_check_lengths(const wpl_spirv *module);
wpl_result wpl_spirv_group_size(const wpl_spirv *module, uint32_t size[3]);
uint64_t wpl_spirv_shared_memory(wpl_spirv *module);

/* The constant that gives the workgroup's size along `axis`, or 0 if a literal does. */
uint32_t wpl_spirv_group_size_id(const wpl_spirv *module, uint32_t axis);

#endif
