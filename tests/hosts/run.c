/* A host in C, which knows nothing of this project.
 *
 *   run source|binary FILE DEVICE OPTIONS
 *
 * It builds FILE for the device with that name, runs its kernel `k` once, and prints the int that
 * the kernel wrote. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "could not %s\n", what);
        exit(1);
    }
}

static cl_device_id device_named(const char *wanted) {
    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < 16; p++) {
        cl_device_id devices[16];
        cl_uint device_count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &device_count);
        for (cl_uint d = 0; d < device_count && d < 16; d++) {
            char name[256] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (strncmp(name, wanted, strlen(wanted)) == 0) return devices[d];
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    static unsigned char content[1 << 24];
    require(argc == 5, "understand the arguments");
    FILE *file = fopen(argv[2], "rb");
    require(file != NULL, "open the file");
    size_t size = fread(content, 1, sizeof content, file);
    const unsigned char *bytes = content;

    cl_device_id device = device_named(argv[3]);
    require(device != NULL, "find the device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = strcmp(argv[1], "binary") == 0
        ? clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL)
        : clCreateProgramWithSource(context, 1, (const char **)&bytes, &size, NULL);
    require(program && clBuildProgram(program, 1, &device, argv[4], NULL, NULL) == CL_SUCCESS, "build");

    cl_int result = 0;
    size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof result, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    require(kernel && clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS, "set the argument");
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) == CL_SUCCESS, "launch");
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL) == CL_SUCCESS, "read");
    printf("%d\n", result);
    return 0;
}
