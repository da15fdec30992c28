/* Kernels and their launch. Every kernel has one parameter: `global int *o`, unless the settings
 * `parameter_type` and `parameter_access` say otherwise. */
#include "mock.h"

struct _cl_kernel { object base; char name[64]; cl_mem argument; pthread_t setter; };

static cl_program program_of(cl_kernel kernel) { return (cl_program)kernel->base.parent; }
static void destroy_kernel(void *kernel) { program_of(kernel)->kernels--; }

static cl_kernel new_kernel(cl_program program, const char *name) {
    if (program->building) violation("a kernel made during a build");
    cl_kernel kernel = create(sizeof *kernel, program, destroy_kernel);
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    program->kernels++;
    program->kernels_made = 1;
    return kernel;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    ENTER_CREATE(10);
    char declaration[128];
    snprintf(declaration, sizeof declaration, "kernel void %s(", name);
    if (!strstr(program->source, declaration)) REFUSE(CL_INVALID_KERNEL_NAME);
    return new_kernel(program, name);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *found) {
    ENTER(10);
    char names[1024], *rest = names;
    cl_uint all = kernel_names(program->source, names, sizeof names);
    for (cl_uint i = 0; i < room && i < all; i++) kernels[i] = new_kernel(program, strsep(&rest, ";"));
    if (found) *found = all;
    return CL_SUCCESS;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, OUT) {
    ENTER(10);
    if (name == CL_KERNEL_FUNCTION_NAME) return TEXT(kernel->name);
    return VALUE(cl_uint, name == CL_KERNEL_NUM_ARGS ? 1 : kernel->base.references);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, OUT) {
    ENTER(12);
    if (program_of(kernel)->from_binary) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    switch (name) {
    case CL_KERNEL_ARG_NAME: return TEXT("o");
    case CL_KERNEL_ARG_TYPE_NAME: return TEXT(setting("parameter_type", "int*"));
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return VALUE(cl_uint, CL_KERNEL_ARG_ADDRESS_GLOBAL);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return VALUE(cl_uint, number("parameter_access", CL_KERNEL_ARG_ACCESS_NONE));
    default: return VALUE(cl_ulong, 0);
    }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, OUT) {
    ENTER(10);
    const char *attribute = strstr(program_of(kernel)->source, "reqd_work_group_size(");
    size_t required = attribute ? atoi(strchr(attribute, '(') + 1) : 0;
    if (name == CL_KERNEL_LOCAL_MEM_SIZE) return VALUE(cl_ulong, number("local_arrays", 0));
    if (name == CL_KERNEL_WORK_GROUP_SIZE) return VALUE(size_t, is_amd() && required ? required : 64);
    return answer((size_t[3]){required, !!required, !!required}, 3 * sizeof(size_t), room, value, size);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    ENTER(10);
    kernel->setter = pthread_self();
    kernel->argument = *(const cl_mem *)value;
    sched_yield();
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS) {
    ENTER(10);
    if (!pthread_equal(kernel->setter, pthread_self())) return violation("a launch with another thread's arguments");
    if (program_of(kernel)->status[queue->device->index]) return violation("a launch on a device with no code");
    const char *marker = strstr(program_of(kernel)->source, "VALUE=");
    int result = marker ? atoi(marker + strlen("VALUE=")) : 0;
    memcpy(kernel->argument->bytes, &result, sizeof result);
    return command(queue, waits, wait_list, event);
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                         const size_t *global, size_t *local) {
    ENTER(31);
    if (!kernel->argument) return CL_INVALID_KERNEL_ARGS;
    for (cl_uint i = 0; i < dimensions; i++) local[i] = global[i] / 2;
    return CL_SUCCESS;
}

/* cl_khr_subgroups' call. A sub-group has 64 work-items. */
cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_uint name, size_t input_size, const size_t *group, OUT) {
    ENTER(20);
    return VALUE(size_t, name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE ? (*group + 63) / 64 : 64);
}

cl_int clRetainKernel(cl_kernel kernel) { return retain(__func__, kernel); }
cl_int clReleaseKernel(cl_kernel kernel) { return release(kernel); }
