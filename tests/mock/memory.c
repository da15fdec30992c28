/* Buffers, images and samplers. Memory that nobody has written is left undefined, for valgrind to
 * see. The one image format has four bytes, and images have one or two dimensions. */
#include "mock.h"

#define PIXEL 4

struct _cl_sampler { object base; cl_uint modes[3]; };
struct _cl_buffer_region { size_t origin, size; };
struct _cl_image_format { cl_uint order, type; };
struct _cl_image_desc { cl_uint type; size_t width, height, depth, layers, pitches[2]; cl_uint levels, samples; cl_mem buffer; };

static const cl_image_format only_format = {CL_RGBA, CL_UNORM_INT8};

static void destroy_whole(void *handle) {
    cl_mem memory = handle;
    free(memory->bytes);
    free(memory->mapped);
    if (memory->user) let_go(memory->user);
}

static cl_mem new_whole(cl_context context, cl_mem_flags flags, size_t size, const void *host) {
    cl_mem memory = create(sizeof *memory, context, destroy_whole);
    memory->whole = memory;
    memory->bytes = malloc(memory->size = size);
    memory->type = CL_MEM_OBJECT_BUFFER;
    memory->flags = flags;
    if (host) memcpy(memory->bytes, host, size), count("uploaded", size);
    return memory;
}

static cl_mem new_part(cl_mem whole, size_t origin, size_t size) {
    if (whole->whole != whole) violation("a part of a part");
    cl_mem part = create(sizeof *part, whole, NULL);
    part->whole = whole;
    part->bytes = whole->bytes + origin;
    part->size = size;
    part->type = CL_MEM_OBJECT_BUFFER;
    return part;
}

enum { READS, WRITES };

/* Notes that the queue's next command uses the memory, and gives its bytes. */
static char *use(cl_command_queue queue, cl_mem memory, int writes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_mem whole = memory->whole;
    pthread_mutex_lock(&lock);
    cl_command_queue earlier = whole->user;
    int is_running = earlier && !has_ended(earlier, whole->use);
    if (is_running && earlier != queue && (writes || whole->was_written)) violation("two queues use one memory object at once");
    if (whole->mapped) violation("a command on a mapped buffer");
    hold(whole->user = queue);
    if (earlier) let_go(earlier);
    whole->use = queue->queued + 1;
    whole->was_written = writes;
    pthread_mutex_unlock(&lock);
    sched_yield();
    return memory->bytes;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    ENTER_CREATE(10);
    if (!size) REFUSE(violation("an empty buffer"));
    return new_whole(context, flags, size, host);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info, cl_int *status) {
    ENTER_CREATE(11);
    const cl_buffer_region *region = info;
    return new_part(buffer, region->origin, region->size);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, OUT) {
    ENTER(10);
    switch (name) {
    case CL_MEM_TYPE: return VALUE(cl_uint, memory->type);
    case CL_MEM_FLAGS: return VALUE(cl_ulong, memory->flags);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return VALUE(cl_mem, memory->whole == memory ? NULL : memory->whole);
    default: return VALUE(size_t, memory->size);
    }
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t start, size_t size, void *host, EVENTS) {
    ENTER(10);
    memcpy(host, use(queue, buffer, READS) + start, size);
    if (!blocking) borrow_host(queue, host);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t start, size_t size, const void *host, EVENTS) {
    ENTER(10);
    memcpy(use(queue, buffer, WRITES) + start, host, size);
    if (!blocking) borrow_host(queue, host);
    count("uploaded", size);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t step, size_t start, size_t size, EVENTS) {
    ENTER(12);
    if (step > 128 || step & (step - 1) || start % step || size % step) return violation("a pattern that does not fit");
    char *bytes = use(queue, buffer, WRITES) + start;
    for (size_t at = 0; at < size; at += step) memcpy(bytes + at, pattern, step);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size, EVENTS) {
    ENTER(10);
    char *read = use(queue, source, READS) + from, *written = use(queue, target, WRITES) + to;
    if (read < written + size && written < read + size) return violation("a copy onto itself");
    memcpy(written, read, size);
    return command(queue, waits, wait_list, event);
}

#define ROWS const size_t *origin, const size_t *host_origin, const size_t *region, size_t pitch, size_t plane, size_t host_pitch, size_t host_plane

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, ROWS, void *host, EVENTS) {
    ENTER(11);
    char *first = use(queue, buffer, READS) + origin[1] * pitch + origin[0];
    for (size_t row = 0; row < region[1]; row++) memcpy((char *)host + row * host_pitch, first + row * pitch, region[0]);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, ROWS, const void *host, EVENTS) {
    ENTER(11);
    char *first = use(queue, buffer, WRITES) + origin[1] * pitch + origin[0];
    for (size_t row = 0; row < region[1]; row++) memcpy(first + row * pitch, (const char *)host + row * host_pitch, region[0]);
    return command(queue, waits, wait_list, event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t start, size_t size, EVENTS, cl_int *status) {
    ENTER_CREATE(10);
    cl_mem whole = buffer->whole;
    char *first = use(queue, buffer, WRITES) + start;
    whole->mapped = memcpy(malloc(size), first, size);
    whole->mapped_start = first - whole->bytes;
    whole->mapped_size = size;
    whole->mapped_for = flags;
    *status = command(queue, waits, wait_list, event);
    return whole->mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *address, EVENTS) {
    ENTER(10);
    cl_mem whole = buffer->whole;
    if (address != whole->mapped) return violation("an address that is not mapped");
    whole->mapped = NULL;
    use(queue, buffer, WRITES);
    if (whole->mapped_for & CL_MAP_WRITE) memcpy(whole->bytes + whole->mapped_start, address, whole->mapped_size);
    free(address);
    return command(queue, waits, wait_list, event);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                                  cl_image_format *formats, cl_uint *found) {
    ENTER(flags & CL_MEM_KERNEL_READ_AND_WRITE ? 20 : 10);
    if (room) *formats = only_format;
    if (room && flags & CL_MEM_KERNEL_READ_AND_WRITE) formats->order = number("read_write_order", CL_RGBA);
    if (found) *found = 1;
    return CL_SUCCESS;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
                     void *host, cl_int *status) {
    ENTER_CREATE(12);
    size_t height = shape->height ? shape->height : 1, size = shape->width * height * PIXEL;
    cl_mem image = shape->buffer ? new_part(shape->buffer, 0, size) : new_whole(context, flags, size, host);
    image->type = shape->type;
    image->extent[0] = shape->width;
    image->extent[1] = height;
    return image;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, OUT) {
    ENTER(10);
    if (name == CL_IMAGE_FORMAT) return answer(&only_format, sizeof only_format, room, value, size);
    if (name == CL_IMAGE_NUM_MIP_LEVELS) return VALUE(cl_uint, number("mip_levels", 0));
    return VALUE(size_t, image->extent[name == CL_IMAGE_HEIGHT]);
}

static char *row_of(cl_command_queue queue, cl_mem image, const size_t *origin, size_t row, int writes) {
    if (number("without_images", -1) == queue->device->index) violation("an image on a device without them");
    return use(queue, image, writes) + ((origin[1] + row) * image->extent[0] + origin[0]) * PIXEL;
}

#define REGION const size_t *origin, const size_t *region
#define EACH_ROW for (size_t row = 0, bytes = region[0] * PIXEL; row < region[1]; row++)

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, REGION, size_t pitch, size_t slice, void *host, EVENTS) {
    ENTER(10);
    EACH_ROW memcpy((char *)host + row * bytes, row_of(queue, image, origin, row, READS), bytes);
    if (!blocking) borrow_host(queue, host);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, REGION, size_t pitch, size_t slice, const void *host, EVENTS) {
    ENTER(10);
    EACH_ROW memcpy(row_of(queue, image, origin, row, WRITES), (const char *)host + row * bytes, bytes);
    if (!blocking) borrow_host(queue, host);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t start, REGION, EVENTS) {
    ENTER(10);
    EACH_ROW memcpy(row_of(queue, image, origin, row, WRITES), use(queue, buffer, READS) + start + row * bytes, bytes);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, REGION, size_t start, EVENTS) {
    ENTER(10);
    EACH_ROW memcpy(use(queue, buffer, WRITES) + start + row * bytes, row_of(queue, image, origin, row, READS), bytes);
    return command(queue, waits, wait_list, event);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter, cl_int *status) {
    ENTER_CREATE(10);
    cl_sampler sampler = create(sizeof *sampler, context, NULL);
    memcpy(sampler->modes, (cl_uint[]){normalized, addressing, filter}, sizeof sampler->modes);
    return sampler;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, OUT) {
    ENTER(10);
    cl_uint mode = name - CL_SAMPLER_NORMALIZED_COORDS;
    return mode < 3 ? VALUE(cl_uint, sampler->modes[mode]) : CL_INVALID_VALUE;
}

cl_int clRetainMemObject(cl_mem memory) { return retain(__func__, memory); }
cl_int clRetainSampler(cl_sampler sampler) { return retain(__func__, sampler); }
cl_int clReleaseMemObject(cl_mem memory) { return release(memory); }
cl_int clReleaseSampler(cl_sampler sampler) { return release(sampler); }
