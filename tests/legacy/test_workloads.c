/* Every workload on every back end, at sizes that fill no tile or texel. */
#include "support/gpu.h"
#include "workloads/support/gl_context.h"
#include "workloads/support/job.h"

static lgl_context *gl;

static void assert_right(const workload_spec *workload, size_t first, size_t second, size_t third) {
    if (!gl) gl = gl_context_open(gpu_info);
    if (!gl) skip();
    workload_problem problem;
    assert_ok(problem_create(&problem, workload, (size_t[]){first, second, third}));
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        if (which == BACKEND_CONTROL &&
            (workload->scatters || !lgl_context_get_info(gl)->has_control))
            continue;
        workload_job job = job_open(&problem, which, gl, stream);
        job_upload(&job);
        const double error = job_checked_error(&job);
        const char *message = NULL;
        if (job_wait(&job, &message) != JOB_OK || !(error <= workload->tolerance))
            fail_msg("%s at %zu on %s: error %g; %s", workload->name, first, backend_names[which],
                     error, message ? message : "");
        job_close(&job);
    }
    problem_destroy(&problem);
}

static void assert_right_at_odd_sizes(size_t first, size_t end) {
    const bool real_gpu = gpu_info->kind != WPL_DEVICE_SOFTWARE;
    for (size_t i = first; i < end; i++) {
        const workload_spec *workload = workload_at(i);
        const bool is_vector = workload->sweep_factor == 8;
        assert_right(workload, 1, 0, 0);
        assert_right(workload, is_vector ? 20011 : 45, is_vector ? 0 : 135, 0);
        if (real_gpu) assert_right(workload, is_vector ? 3000017 : 1001, 0, 0);
    }
}

enum { FIRST_ALGEBRA = 7, FIRST_SIMULATION = 10 };

TEST(primitives_are_right_at_odd_sizes) { assert_right_at_odd_sizes(0, FIRST_ALGEBRA); }
TEST(algebra_is_right_at_odd_sizes) { assert_right_at_odd_sizes(FIRST_ALGEBRA, FIRST_SIMULATION); }
TEST(simulations_are_right_at_odd_sizes) {
    assert_right_at_odd_sizes(FIRST_SIMULATION, workload_count());
}

/* Mesa's software drivers cut the loops of one invocation short at 65,535 turns. */
TEST(long_loops_are_not_cut_short) {
    assert_right(workload_named("sgemm"), 3, 5, 70000);
    assert_right(workload_named("nbody"), 70000, 37, 0);
}

TEST(a_check_notices_a_wrong_result) {
    for (size_t i = 0; i < workload_count(); i++) {
        workload_problem problem;
        assert_ok(problem_create(&problem, workload_at(i), (size_t[]){7, 0, 0}));
        workload_job job = job_open(&problem, BACKEND_CPU, NULL, NULL);
        job_upload(&job);
        assert_true(job_checked_error(&job) <= workload_at(i)->tolerance);
        const workload_array *output = problem.arrays;
        while (output->role != ARRAY_OUTPUT) output++;
        *(float *)output->data += 2;
        assert_false(problem_error(&problem) <= workload_at(i)->tolerance / 2);
        job_poison(&job);
        assert_false(problem_error(&problem) <= workload_at(i)->tolerance);
        job_close(&job);
        problem_destroy(&problem);
    }
}

TEST(each_names_its_kernels) {
    for (size_t i = 0; i < workload_count(); i++) {
        assert_non_null(workload_shader(workload_at(i)->legacy_shader));
        assert_non_null(workload_shader(workload_at(i)->vulkan_shader));
    }
    gl_context_close(gl);
}

GPU_MAIN(GPU_TEST(primitives_are_right_at_odd_sizes), GPU_TEST(algebra_is_right_at_odd_sizes),
         GPU_TEST(simulations_are_right_at_odd_sizes), GPU_TEST(long_loops_are_not_cut_short),
         GPU_TEST(a_check_notices_a_wrong_result), GPU_TEST(each_names_its_kernels))
