#include "hazard_model.h"

#include "support/gpu.h"

#include <stdio.h>

enum { MAX_ACCESSES = 1 << 14, MAX_WAITING_BARRIERS = 8, MAX_HOST_READS = 256 };

static const VkPipelineStageFlags INDIRECT = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                                  COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                  HOST = VK_PIPELINE_STAGE_HOST_BIT;

/* Each kind of access has one stage here, so the kinds alone tell where a write is visible. */
typedef struct past_access {
    model_access access;
    uint64_t submission;
    VkPipelineStageFlags precedes; /* the stages of later commands that wait for it */
    bool available;
    VkAccessFlags visible_to;
} past_access;

static struct {
    past_access past[MAX_ACCESSES];
    size_t past_count;
    model_barrier waiting[MAX_WAITING_BARRIERS]; /* since the last command */
    size_t waiting_count;
    uint64_t submission;
    model_verdict verdict;
} model;

void model_reset(void) { memset(&model, 0, sizeof model); }

model_verdict model_judge(void) { return model.verdict; }

static bool writes(const model_access *access) {
    return access->kind & (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
}

static VkAccessFlags kinds_of(VkPipelineStageFlags stages) {
    VkAccessFlags kinds = 0;
    if (stages & INDIRECT) kinds |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    if (stages & COMPUTE)
        kinds |=
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT;
    if (stages & VK_PIPELINE_STAGE_TRANSFER_BIT)
        kinds |= VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    if (stages & HOST) kinds |= VK_ACCESS_HOST_READ_BIT;
    return kinds;
}

/* Execution scopes take in the logically earlier and later stages; access scopes do not. */
static void pass_barrier(past_access *past, const model_barrier *barrier) {
    const VkPipelineStageFlags from = barrier->from_stages, to = barrier->to_stages;
    const VkPipelineStageFlags first_scope = from | (from & COMPUTE ? INDIRECT : 0);
    if (!(first_scope & (past->access.stage | past->precedes))) return;
    past->precedes |= to | (to & INDIRECT ? COMPUTE : 0);
    past->available |= (past->access.kind & barrier->from_access & kinds_of(from)) != 0;
    if (past->available) past->visible_to |= barrier->to_access & kinds_of(to);
}

static bool races(past_access past, const model_barrier *barriers, size_t barrier_count,
                  const model_access *next) {
    const model_access *earlier = &past.access;
    if (earlier->buffer != next->buffer || earlier->begin >= next->end ||
        next->begin >= earlier->end || !(writes(earlier) || writes(next)))
        return false;
    for (size_t i = 0; i < barrier_count; i++) pass_barrier(&past, &barriers[i]);
    return writes(earlier) ? !(past.visible_to & next->kind) : !(past.precedes & next->stage);
}

/* After these barriers, in place of the waiting ones. */
static const past_access *find_race(const model_barrier *barriers, const model_access *accesses,
                                    size_t count) {
    for (size_t p = 0; p < model.past_count; p++)
        for (size_t i = 0; i < count; i++)
            if (races(model.past[p], barriers, model.waiting_count, &accesses[i]))
                return &model.past[p];
    return NULL;
}

static bool is_needless(size_t index, const model_access *accesses, size_t count) {
    model_barrier weaker[MAX_WAITING_BARRIERS];
    memcpy(weaker, model.waiting, sizeof weaker);
    weaker[index].to_stages &= ~INDIRECT;
    if (model.waiting[index].to_stages & INDIRECT && !find_race(weaker, accesses, count))
        return true;
    weaker[index] = (model_barrier){0};
    return !find_race(weaker, accesses, count);
}

static void note_fault(uint32_t *counter, const char *what, VkPipelineStageFlags from,
                       VkPipelineStageFlags to) {
    model_verdict *verdict = &model.verdict;
    if (verdict->missing + verdict->needless == 0)
        snprintf(verdict->first_fault, sizeof verdict->first_fault,
                 "%s barrier from stages %#x to %#x before command %u", what, from, to,
                 verdict->commands);
    ++*counter;
}

static void judge_waiting_barriers(const model_access *accesses, size_t count) {
    const past_access *race = find_race(model.waiting, accesses, count);
    if (race) note_fault(&model.verdict.missing, "no", race->access.stage, accesses->stage);
    for (size_t i = 0; i < model.waiting_count; i++) {
        const model_barrier *barrier = &model.waiting[i];
        if (!race && is_needless(i, accesses, count))
            note_fault(&model.verdict.needless, "a needless", barrier->from_stages,
                       barrier->to_stages);
    }
    for (size_t p = 0; p < model.past_count; p++)
        for (size_t i = 0; i < model.waiting_count; i++)
            pass_barrier(&model.past[p], &model.waiting[i]);
    model.waiting_count = 0;
}

void model_add_barrier(model_barrier barrier) {
    assert_true(model.waiting_count < MAX_WAITING_BARRIERS);
    model.waiting[model.waiting_count++] = barrier;
    model.verdict.barriers++;
}

void model_add_command(const model_access *accesses, size_t count) {
    judge_waiting_barriers(accesses, count);
    assert_true(model.past_count + count <= MAX_ACCESSES);
    for (size_t i = 0; i < count; i++)
        model.past[model.past_count++] = (past_access){accesses[i], .submission = model.submission};
    model.verdict.commands++;
}

uint64_t model_submit(const VkBuffer *mapped, size_t count) {
    model_access reads[MAX_HOST_READS] = {0};
    assert_true(count <= MAX_HOST_READS);
    for (size_t i = 0; i < count; i++)
        reads[i] = (model_access){mapped[i], 0, VK_WHOLE_SIZE, HOST, VK_ACCESS_HOST_READ_BIT};
    judge_waiting_barriers(reads, count);
    return model.submission++;
}

void model_finish(uint64_t submission) {
    size_t kept = 0;
    for (size_t p = 0; p < model.past_count; p++)
        if (model.past[p].submission > submission) model.past[kept++] = model.past[p];
    model.past_count = kept;
}
