#version 450
// A separable filter in one launch. A workgroup filters a tile and its margin along the columns,
// from memory into shared memory, and then along the rows. In both directions a thread makes a run
// of outputs from one window in its registers, so that it reads each input once.
#extension GL_EXT_control_flow_attributes : require

const int RADIUS = 8, TAPS = 2 * RADIUS + 1;
const int THREADS = 128;
const int TILE_WIDTH = THREADS - 2 * RADIUS, TILE_HEIGHT = 32;
const int ROW_RUN = TILE_WIDTH * TILE_HEIGHT / THREADS;

layout(local_size_x = THREADS) in;

layout(binding = 0) readonly buffer Image { float image[]; };
layout(binding = 1) writeonly buffer Blurred { float blurred[]; };

layout(push_constant) uniform Filter {
    int width, height;
    float weights[TAPS];
};

shared float tile[TILE_HEIGHT * THREADS];

// Shuffling each row by its number keeps a column's cells in different banks.
int cell(int x, int y) { return y * THREADS + (x ^ y); }

void filter_column(int x, ivec2 corner) {
    int column = clamp(corner.x + x - RADIUS, 0, width - 1);
    float window[TILE_HEIGHT + 2 * RADIUS];
    [[unroll]] for (int i = 0; i < window.length(); i++) window[i] =
        image[clamp(corner.y + i - RADIUS, 0, height - 1) * width + column];
    [[unroll]] for (int y = 0; y < TILE_HEIGHT; y++) {
        float sum = 0;
        [[unroll]] for (int tap = 0; tap < TAPS; tap++) sum += weights[tap] * window[y + tap];
        tile[cell(x, y)] = sum;
    }
}

void filter_run(int left, int y) {
    float window[ROW_RUN + 2 * RADIUS];
    [[unroll]] for (int i = 0; i < window.length(); i++) window[i] = tile[cell(left + i, y)];
    barrier();
    [[unroll]] for (int x = 0; x < ROW_RUN; x++) {
        float sum = 0;
        [[unroll]] for (int tap = 0; tap < TAPS; tap++) sum += weights[tap] * window[x + tap];
        tile[cell(left + x, y)] = sum;
    }
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
    filter_column(thread, corner);
    barrier();
    filter_run(thread / TILE_HEIGHT * ROW_RUN, thread % TILE_HEIGHT);
    barrier();
    if (thread >= TILE_WIDTH || corner.x + thread >= width) return;
    [[unroll]] for (int y = 0; y < TILE_HEIGHT; y++) if (corner.y + y < height)
        blurred[(corner.y + y) * width + corner.x + thread] = tile[cell(thread, y)];
}
