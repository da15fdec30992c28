/* The C contestant of `bench stream`: one kernel over a stream of frames, up and down.
 *
 * `stream WAY BYTES FRAMES` prints the input's GB/s. BENCH_PLATFORM names the platform. The ways are
 * those of tests/src/bin/bench/stream.rs, and `roles`, which has a queue each for uploads, kernels and
 * downloads. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LANES 3
#define CHECK(call) do { if (call) fprintf(stderr, "%s failed\n", #call), exit(1); } while (0)

static const char *source = "kernel void k(global const int *in, global int *out) { size_t i = get_global_id(0); out[i] = in[i] + 1; }";
static cl_context context;
static cl_kernel kernel;
static size_t bytes, values;
static struct lane { cl_command_queue queue; cl_mem input, output; int *up, *down; cl_event done; } lanes[LANES];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static int *map(cl_command_queue queue, cl_mem buffer, cl_map_flags flags) {
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, NULL);
}

static int *host_memory(cl_command_queue queue, int is_pinned) {
    if (!is_pinned) return memset(malloc(bytes), 1, bytes);
    return memset(map(queue, clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL), CL_MAP_READ | CL_MAP_WRITE), 1, bytes);
}

static void launch(cl_command_queue queue, struct lane *lane, cl_event *after, cl_event *event) {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &lane->input);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &lane->output);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &values, NULL, !!after, after, event));
}

static void blocking(int frames) {
    struct lane *lane = lanes;
    for (int frame = 0; frame < frames; frame++) {
        lane->up[0] = frame;
        CHECK(clEnqueueWriteBuffer(lane->queue, lane->input, CL_TRUE, 0, bytes, lane->up, 0, NULL, NULL));
        launch(lane->queue, lane, NULL, NULL);
        CHECK(clEnqueueReadBuffer(lane->queue, lane->output, CL_TRUE, 0, bytes, lane->down, 0, NULL, NULL));
        CHECK(lane->down[0] != frame + 1);
    }
}

static void mapped(int frames) {
    struct lane *lane = lanes;
    for (int frame = 0; frame < frames; frame++) {
        int *up = map(lane->queue, lane->input, CL_MAP_WRITE_INVALIDATE_REGION);
        up[0] = frame;
        CHECK(clEnqueueUnmapMemObject(lane->queue, lane->input, up, 0, NULL, NULL));
        launch(lane->queue, lane, NULL, NULL);
        int *down = map(lane->queue, lane->output, CL_MAP_READ);
        CHECK(down[0] != frame + 1);
        CHECK(clEnqueueUnmapMemObject(lane->queue, lane->output, down, 0, NULL, NULL));
    }
}

static void overlapped(int frames, int by_roles) {
    for (int frame = 0; frame < frames + LANES; frame++) {
        struct lane *lane = &lanes[frame % LANES];
        if (frame >= LANES) {
            CHECK(clWaitForEvents(1, &lane->done));
            clReleaseEvent(lane->done);
            CHECK(lane->down[0] != frame - LANES + 1);
        }
        if (frame >= frames) continue;
        lane->up[0] = frame;
        cl_event events[2], *uploaded = by_roles ? events : NULL, *launched = by_roles ? events + 1 : NULL;
        cl_command_queue queues[3];
        for (int role = 0; role < 3; role++) queues[role] = by_roles ? lanes[role].queue : lane->queue;
        CHECK(clEnqueueWriteBuffer(queues[0], lane->input, CL_FALSE, 0, bytes, lane->up, 0, NULL, uploaded));
        launch(queues[1], lane, uploaded, launched);
        CHECK(clEnqueueReadBuffer(queues[2], lane->output, CL_FALSE, 0, bytes, lane->down, by_roles, launched, &lane->done));
        for (int role = by_roles ? 0 : 2; role < 3; role++) clFlush(queues[role]);
        if (by_roles) clReleaseEvent(*uploaded), clReleaseEvent(*launched);
    }
}

static void run(const char *way, int frames) {
    if (!strcmp(way, "mapped")) mapped(frames);
    else if (!strcmp(way, "overlapped") || !strcmp(way, "roles")) overlapped(frames, !strcmp(way, "roles"));
    else blocking(frames);
}

static cl_device_id chosen_device(void) {
    cl_platform_id platforms[16];
    cl_uint count;
    CHECK(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count; i++) {
        char name[256];
        cl_device_id device;
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (!strcmp(name, getenv("BENCH_PLATFORM")) && !clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return device;
    }
    exit(1);
}

int main(int count, char **arguments) {
    const char *way = arguments[1];
    int frames = atoi(arguments[3]);
    bytes = atol(arguments[2]);
    values = bytes / sizeof(int);
    cl_device_id device = chosen_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    kernel = clCreateKernel(program, "k", NULL);
    for (struct lane *lane = lanes; lane < lanes + LANES; lane++) {
        lane->queue = clCreateCommandQueue(context, device, 0, NULL);
        lane->up = host_memory(lane->queue, strcmp(way, "blocking"));
        lane->down = host_memory(lane->queue, strcmp(way, "blocking"));
        lane->input = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, NULL);
        lane->output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
        /* Memory that was never written would be read from one page of zeros. */
        CHECK(clEnqueueWriteBuffer(lane->queue, lane->input, CL_TRUE, 0, bytes, lane->up, 0, NULL, NULL));
    }
    run(way, 4 * LANES);
    double start = now();
    run(way, frames);
    printf("%f\n", bytes * 1e-9 * frames / (now() - start));
    for (int i = 0; i < LANES; i++) clFinish(lanes[i].queue);
    return 0;
}
