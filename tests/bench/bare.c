/* The baseline: the least that a C program must do to get every kernel of a list of programs.
 *
 *   bare source LIST | save LIST BINARIES | load LIST BINARIES
 *
 * Each line of LIST has a file's path, a tab, and its build options. A `.spv` file is a SPIR-V module.
 *
 * Like every contestant, it uses the first device of the platform named by BENCH_PLATFORM, starts its
 * clock once it has a context, and prints its seconds, its kernels and its peak memory in KiB.
 *
 * BENCH_LAUNCH is a kernel's name and the size of each argument, with 0 for a buffer. If it is set, the
 * first kernel of that name then runs one work-item on zeros, and the seconds for that are printed too. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define CHECK(condition) do { if (!(condition)) { fprintf(stderr, "failed: %s\n", #condition); exit(1); } } while (0)

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    CHECK(file && !fseek(file, 0, SEEK_END));
    char *bytes = malloc(*size = ftell(file));
    rewind(file);
    CHECK(fread(bytes, 1, *size, file) == *size && !fclose(file));
    return bytes;
}

static cl_device_id find_device(void) {
    cl_platform_id platforms[16];
    cl_device_id device = NULL;
    cl_uint count;
    char name[256];
    CHECK(!clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count && !device; i++)
        if (!clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL) && !strcmp(name, getenv("BENCH_PLATFORM")))
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    CHECK(device);
    return device;
}

static void launch_first(cl_context context, cl_device_id device, cl_kernel *kernels, cl_uint count, char *launch) {
    double start = now();
    char name[256] = "", *wanted = strsep(&launch, " ");
    cl_kernel kernel = NULL;
    for (cl_uint i = 0; i < count && strcmp(name, wanted); i++)
        CHECK(!clGetKernelInfo(kernel = kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    CHECK(!strcmp(name, wanted));
    static char zeros[1 << 20];
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    for (cl_uint i = 0; launch; i++) {
        size_t size = atoi(strsep(&launch, " "));
        CHECK(!clSetKernelArg(kernel, i, size ? size : sizeof buffer, size ? (void *)zeros : &buffer));
    }
    size_t one = 1;
    CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) && !clFinish(queue));
    printf("%f\n", now() - start);
}

int main(int argc, char **argv) {
    CHECK(argc >= 3);
    int load = !strcmp(argv[1], "load"), save = !strcmp(argv[1], "save");
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    char text[4096], line[8192];
    FILE *list = fopen(argv[2], "r");
    CHECK(context && list);

    double start = now();
    static cl_kernel kernels[1024];
    cl_uint total = 0;
    for (size_t i = 0, size; fgets(line, sizeof line, list); i++) {
        char *rest = line, *path = strsep(&rest, "\t"), *options = strsep(&rest, "\n");
        snprintf(text, sizeof text, "%s/%zu.bin", argc > 3 ? argv[3] : "", i);
        char *bytes = read_file(load ? text : path, &size);
        cl_program program = load ? clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&bytes, NULL, NULL)
           : strstr(path, ".spv") ? clCreateProgramWithIL(context, bytes, size, NULL)
                                  : clCreateProgramWithSource(context, 1, (const char **)&bytes, &size, NULL);
        free(bytes);
        cl_uint count;
        CHECK(program && !clBuildProgram(program, 1, &device, load ? NULL : options, NULL, NULL));
        CHECK(!clCreateKernelsInProgram(program, 1024 - total, kernels + total, &count));
        total += count;
        if (save) {
            FILE *file = fopen(text, "wb");
            CHECK(file && !clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) && (bytes = malloc(size)));
            CHECK(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
            CHECK(fwrite(bytes, 1, size, file) == size && !fclose(file));
            free(bytes);
        }
    }
    double seconds = now() - start;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %u %ld\n", seconds, total, usage.ru_maxrss);
    if (getenv("BENCH_LAUNCH")) launch_first(context, device, kernels, total, getenv("BENCH_LAUNCH"));
}
