/* The platform, its devices, and contexts. */
#include "mock.h"

/* The header has no extensions. */
enum { CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F, CL_DEVICE_TOPOLOGY_AMD = 0x4037 };

struct _cl_device_id mock_devices[MAX_DEVICES] = {{.index = 0}, {.index = 1}, {.index = 2}, {.index = 3}};
static struct _cl_platform_id { int unused; } platform;

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *found) {
    ENTER(10);
    if (is("platforms", "abort")) abort();
    if (is("platforms", "0")) return -1001;
    /* Like Khronos' loader, it splits this variable where it stands. The mock is the second entry. */
    char *list = is("listed", "1") ? getenv("OCL_ICD_FILENAMES") : NULL, *colon = list ? strchr(list, ':') : NULL;
    if (colon) *colon = 0, count("found_in_list", 1);
    if (list && !count("found_in_list", 0)) return -1001;
    /* Like PoCL, it cannot start on two threads at once. */
    if (count("starting", 1) > 1) violation("two threads enumerate at once");
    usleep(200);
    count("starting", -1);
    if (room) *platforms = &platform;
    if (found) *found = 1;
    return CL_SUCCESS;
}

static cl_int version_text(OUT) {
    char text[64];
    snprintf(text, sizeof text, "OpenCL %.8s mock", setting("version", "3.0"));
    return TEXT(text);
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, OUT) {
    ENTER(10);
    if (name == CL_PLATFORM_VERSION) return version_text(room, value, size);
    return TEXT(name == CL_PLATFORM_NAME ? setting("name", "Mock") : name == CL_PLATFORM_VENDOR ? setting("vendor", "") : "");
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *found) {
    ENTER(10);
    cl_uint all = number("devices", 1);
    for (cl_uint i = 0; i < room && i < all; i++) devices[i] = &mock_devices[i];
    if (found) *found = all;
    return all ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, OUT) {
    ENTER(name == CL_DEVICE_IL_VERSION ? 21 : 10);
    char text[32];
    snprintf(text, sizeof text, "mock device %d", device->index);
    switch (name) {
    case CL_DEVICE_NAME: return TEXT(text);
    case CL_DEVICE_VENDOR: return answer("caf\xe9", 4, room, value, size); /* Latin-1, and no NUL */
    case CL_DEVICE_PROFILE: return answer("", 0, room, value, size);
    case CL_DEVICE_VERSION: return version_text(room, value, size);
    case CL_DRIVER_VERSION: return TEXT(setting("driver", "1"));
    case CL_DEVICE_EXTENSIONS: return TEXT(setting("extensions", ""));
    case CL_DEVICE_IL_VERSION: return TEXT("SPIR-V_1.2");
    case CL_DEVICE_BUILT_IN_KERNELS: return TEXT("fixed;other");
    case CL_DEVICE_PLATFORM: return VALUE(cl_platform_id, &platform);
    case CL_DEVICE_TYPE: return VALUE(cl_device_type, is("type", "cpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_AVAILABLE: return VALUE(cl_bool, number("unavailable", -1) != device->index);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return VALUE(cl_bool, number("integrated", -1) == device->index);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return VALUE(size_t, is_amd() ? 256 : 64);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return VALUE(cl_ulong, 1 << 20);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer((size_t[]){8, 8, 8}, 3 * sizeof(size_t), room, value, size);
    case CL_DEVICE_LOCAL_MEM_SIZE: return VALUE(cl_ulong, 1 << 15);
    case CL_DEVICE_LOCAL_MEM_TYPE: return VALUE(cl_uint, 77);
    case CL_DEVICE_IMAGE_SUPPORT: return VALUE(cl_bool, number("without_images", -1) != device->index);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return answer((intptr_t[]){CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN}, 2 * sizeof(intptr_t), room, value, size);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return VALUE(cl_ulong, CL_DEVICE_AFFINITY_DOMAIN_NUMA);
    case CL_DEVICE_UUID: return answer("\x01\x23\x45\x67\x89\xab\xcd\xef\0\1\2\3\4\5\6\7", 16, room, value, size);
    case CL_DEVICE_PCI_BUS_INFO_KHR: return answer((cl_uint[]){1, 0xc3, 0, 2}, 16, room, value, size);
    case CL_DEVICE_TOPOLOGY_AMD: {
        struct { cl_uint type; char unused[17], bus, device, function; } topology = {number("topology", 1), "", (char)0xc3, 4, 1};
        return answer(&topology, sizeof topology, room, value, size);
    }
    default: return VALUE(cl_uint, 64);
    }
}

/* Whatever is asked for, there are two. */
cl_int clCreateSubDevices(cl_device_id parent, const cl_device_partition_property *how, cl_uint room, cl_device_id *parts, cl_uint *found) {
    ENTER(12);
    count("partition_argument", how[1] - count("partition_argument", 0));
    for (cl_uint i = 0; i < room && i < 2; i++) {
        parts[i] = create(sizeof **parts, NULL, NULL);
        parts[i]->index = parent->index;
    }
    if (found) *found = 2;
    return CL_SUCCESS;
}

cl_int clRetainDevice(cl_device_id device) { return retain(__func__, device); }
cl_int clReleaseDevice(cl_device_id device) { return release(device); }

cl_int clUnloadCompiler(void) { return enter(__func__, 10); }
cl_int clUnloadPlatformCompiler(cl_platform_id id) { return enter(__func__, 12); }

cl_context clCreateContext(const cl_context_properties *properties, cl_uint n, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status) {
    ENTER_CREATE(10);
    if (number("in_exclusive_use", -1) == devices[0]->index) REFUSE(CL_DEVICE_NOT_AVAILABLE);
    cl_context context = create(sizeof *context, NULL, NULL);
    context->count = n;
    memcpy(context->devices, devices, n * sizeof *devices);
    return context;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, OUT) {
    ENTER(10);
    if (name == CL_CONTEXT_DEVICES) return answer(context->devices, context->count * sizeof(void *), room, value, size);
    return VALUE(cl_uint, context->base.references);
}

cl_int clRetainContext(cl_context context) { return retain(__func__, context); }
cl_int clReleaseContext(cl_context context) { return release(context); }
