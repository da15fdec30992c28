/* The baseline: the least that a C program must do to get every kernel of a list of programs.
 *
 *   bare source LIST | save LIST BINARIES | load LIST BINARIES
 *
 * Each line of LIST has a file's path, a tab, and its build options.
 *
 * Like every contestant, it uses the first device of the platform named by BENCH_PLATFORM, starts its
 * clock once it has a context, and prints its seconds, its kernels and its peak memory in KiB. */
#define CL_TARGET_OPENCL_VERSION 120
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

int main(int argc, char **argv) {
    CHECK(argc >= 3);
    int load = !strcmp(argv[1], "load"), save = !strcmp(argv[1], "save");
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    char text[4096], line[8192];
    FILE *list = fopen(argv[2], "r");
    CHECK(context && list);

    double start = now();
    cl_uint total = 0;
    for (size_t i = 0, size; fgets(line, sizeof line, list); i++) {
        char *rest = line, *path = strsep(&rest, "\t"), *options = strsep(&rest, "\n");
        snprintf(text, sizeof text, "%s/%zu.bin", argc > 3 ? argv[3] : "", i);
        char *bytes = read_file(load ? text : path, &size);
        cl_program program = load ? clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&bytes, NULL, NULL)
                                  : clCreateProgramWithSource(context, 1, (const char **)&bytes, &size, NULL);
        free(bytes);
        cl_kernel kernels[256];
        cl_uint count;
        CHECK(program && !clBuildProgram(program, 1, &device, load ? NULL : options, NULL, NULL));
        CHECK(!clCreateKernelsInProgram(program, 256, kernels, &count));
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
}
