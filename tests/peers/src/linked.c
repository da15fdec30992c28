/* A query from C that is linked to the loader, for `calls` to time. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

void linked_queries(cl_device_id device, size_t count) {
    for (cl_uint units; count; count--) clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
}
