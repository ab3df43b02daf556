/* The CPU's conjugate gradients. cg.c includes this once for each precision, as REAL. */

static void SOLVE(const workload_problem *system, REAL *x, REAL *vectors) {
    const ptrdiff_t n = (ptrdiff_t)unknowns(system);
    const uint32_t *starts = words_of(system, STARTS), *columns = words_of(system, COLUMNS);
    const float *values = floats_of(system, VALUES), *b = floats_of(system, B);
    REAL *r = vectors, *p = r + n, *ap = p + n;
    double rr = 0;
#pragma omp parallel for reduction(+ : rr)
    for (ptrdiff_t i = 0; i < n; i++) {
        x[i] = 0;
        p[i] = r[i] = b[i];
        rr += r[i] * r[i];
    }
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        double pap = 0, next_rr = 0;
#pragma omp parallel for reduction(+ : pap)
        for (ptrdiff_t i = 0; i < n; i++) {
            REAL sum = 0;
            for (uint32_t k = starts[i]; k < starts[i + 1]; k++) sum += values[k] * p[columns[k]];
            ap[i] = sum;
            pap += p[i] * sum;
        }
        if (pap == 0 || rr == 0) return;
        const REAL alpha = (REAL)(rr / pap);
#pragma omp parallel for reduction(+ : next_rr)
        for (ptrdiff_t i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * ap[i];
            next_rr += r[i] * r[i];
        }
        const REAL beta = (REAL)(next_rr / rr);
        PARALLEL_FOR (i, n) p[i] = r[i] + beta * p[i];
        rr = next_rr;
    }
}
