/* Lets AMD's real runtime and compiler be tested on a machine with no GPU of theirs.
 *
 * There the runtime lists no device, but a context with CL_CONTEXT_OFFLINE_DEVICES_AMD has every
 * chip that it can compile for. The loader opens this library in place of the runtime. It hands on
 * the runtime's platform, changed only so that it lists the chips that OPENCL_TEST_AMD_CHIPS names. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { OFFLINE_DEVICES_AMD = 0x403F, MAX_CHIPS = 256 };

static cl_platform_id platform;
static cl_icd_dispatch *runtime;
static cl_device_id chosen[MAX_CHIPS];
static cl_uint chosen_count;

static cl_int list_chosen(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count) {
    for (cl_uint i = 0; i < room && i < chosen_count; i++) devices[i] = chosen[i];
    if (count) *count = chosen_count;
    return chosen_count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static void choose_chips(const char *names) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, OFFLINE_DEVICES_AMD, 1, 0};
    cl_context all = runtime->clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_device_id chips[MAX_CHIPS];
    size_t bytes = 0;
    if (!all || runtime->clGetContextInfo(all, CL_CONTEXT_DEVICES, sizeof chips, chips, &bytes)) return;
    for (size_t i = 0; i < bytes / sizeof *chips; i++) {
        char name[64] = "";
        runtime->clGetDeviceInfo(chips[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        /* The list has a comma after each name. */
        if (strstr(names, strcat(name, ","))) chosen[chosen_count++] = chips[i];
    }
}

static void start(void) {
    void *library = dlopen("libamdocl64.so", RTLD_NOW);
    const char *names = getenv("OPENCL_TEST_AMD_CHIPS");
    if (!library || !names) return;
    void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list_platforms = find("clIcdGetPlatformIDsKHR");
    if (list_platforms(1, &platform, NULL)) return;
    runtime = *(cl_icd_dispatch **)platform;
    choose_chips(names);
    runtime->clGetDeviceIDs = list_chosen;
}

static cl_int list_platform(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if (!runtime) start();
    if (!runtime) return CL_PLATFORM_NOT_FOUND_KHR;
    if (room) *platforms = platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id id, cl_platform_info name, size_t room, void *value, size_t *size) {
    return runtime->clGetPlatformInfo(id, name, room, value, size);
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return list_platform;
    return strcmp(name, "clGetPlatformInfo") ? NULL : describe_platform;
}
