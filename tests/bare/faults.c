/* Faults of drivers that no wrapper can prevent, shown with the bare C API.
 *
 * `faults CASE ARGUMENT...` runs one case on the first device. `tests/tests/driver/bare_c.rs` says what
 * each must do on which driver. */
#define _GNU_SOURCE
#include "opencl.h" /* tests/mock/header.rs writes it */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library is opened at run time, so that any machine can compile this. */
static void *library;
#define CL(name) ((__typeof__(name) *)dlsym(library, #name))

static cl_device_id device;
static cl_context context;
static atomic_int handlers_of_other_threads;

/* The driver's libraries register their static destructors through this. */
int __cxa_atexit(void (*handler)(void *), void *data, void *owner) {
    if (gettid() != getpid()) handlers_of_other_threads++;
    return ((__typeof__(__cxa_atexit) *)dlsym(RTLD_NEXT, "__cxa_atexit"))(handler, data, owner);
}

static cl_program from_source(const char *source) {
    return CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
}

static cl_kernel kernel_of(const char *source) {
    cl_program program = from_source(source);
    if (CL(clBuildProgram)(program, 1, &device, NULL, NULL, NULL)) exit(EXIT_FAILURE);
    return CL(clCreateKernel)(program, "k", NULL);
}

/* The kernel's first argument is a buffer, and its second, if it has one, is null. */
static void run(cl_kernel kernel) {
    cl_command_queue queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_mem buffer = CL(clCreateBuffer)(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    size_t one = 1;
    CL(clSetKernelArg)(kernel, 0, sizeof buffer, &buffer);
    CL(clSetKernelArg)(kernel, 1, sizeof buffer, NULL);
    handlers_of_other_threads = 0;
    CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    CL(clFinish)(queue);
    printf("exit handlers from the driver's threads: %s\n", handlers_of_other_threads ? "some" : "none");
}

static void link_twice(const char *source) {
    cl_program objects[] = {from_source(source), from_source(source)};
    for (int i = 0; i < 2; i++) CL(clCompileProgram)(objects[i], 1, &device, NULL, 0, NULL, NULL, NULL, NULL);
    CL(clLinkProgram)(context, 1, &device, NULL, 2, objects, NULL, NULL, NULL);
}

int main(int count, char **arguments) {
    cl_platform_id platform;
    library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!library || count != 3 || CL(clGetPlatformIDs)(1, &platform, NULL)) return EXIT_FAILURE;
    CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    puts("started");
    fflush(stdout);
    if (!strcmp(arguments[1], "create")) kernel_of(arguments[2]);
    if (!strcmp(arguments[1], "run")) run(kernel_of(arguments[2]));
    if (!strcmp(arguments[1], "link-twice")) link_twice(arguments[2]);
    puts("survived");
    return EXIT_SUCCESS;
}
