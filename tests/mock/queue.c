/* Queues and events. It never calls an event's callback. */
#include "mock.h"

struct _cl_event { object base; long number, batch_start; };

static cl_command_queue queue_of(cl_event event) { return (cl_command_queue)event->base.parent; }

static void raise_to(atomic_long *mark, long number) {
    for (long seen = *mark; seen < number && !atomic_compare_exchange_weak(mark, &seen, number);) {}
}

int has_ended(cl_command_queue queue, long number) {
    return number <= queue->ended || (number <= queue->flushed && !is("busy", "1"));
}

void borrow_host(cl_command_queue queue, const void *host) {
    long number = queue->queued + 1;
    queue->copies[number % 64].number = number;
    queue->copies[number % 64].host = host;
    count("hosts_in_use", 1);
}

static void end_up_to(cl_command_queue queue, long number) {
    raise_to(&queue->flushed, number);
    raise_to(&queue->ended, number);
    for (int i = 0; i < 64; i++) {
        const volatile char *host = queue->copies[i].host && queue->copies[i].number <= number ? atomic_exchange(&queue->copies[i].host, NULL) : NULL;
        if (host) count("hosts_in_use", -1), count("host_bytes", *host);
    }
}

cl_int command(cl_command_queue queue, EVENTS) {
    if (!waits != !wait_list) return violation("a wait list that does not match its length");
    for (cl_uint i = 0; i < waits; i++) {
        cl_command_queue other = queue_of(wait_list[i]);
        if (other != queue && wait_list[i]->number > other->flushed) return violation("a wait for a queue that is not flushed");
        end_up_to(other, wait_list[i]->number);
    }
    long number = ++queue->queued;
    if (event && !is("null_event", "1")) {
        *event = create(sizeof **event, queue, NULL);
        (*event)->number = number;
        (*event)->batch_start = queue->flushed;
    }
    return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status) {
    ENTER_CREATE(10);
    if (is("no_clock", "1") && properties & CL_QUEUE_PROFILING_ENABLE) REFUSE(CL_INVALID_QUEUE_PROPERTIES);
    cl_command_queue queue = create(sizeof *queue, context, NULL);
    queue->device = device;
    queue->properties = properties;
    return queue;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, OUT) {
    ENTER(10);
    if (name == CL_QUEUE_DEVICE) return VALUE(cl_device_id, queue->device);
    return VALUE(cl_ulong, number("queue_properties", queue->properties));
}

cl_int clFlush(cl_command_queue queue) {
    ENTER(10);
    raise_to(&queue->flushed, queue->queued);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
    ENTER(10);
    end_up_to(queue, queue->queued);
    return CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
    ENTER(12);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS) {
    ENTER(12);
    return command(queue, waits, wait_list, event);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    ENTER(10);
    return command(queue, 0, NULL, event);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint waits, const cl_event *wait_list) {
    ENTER(10);
    return command(queue, waits, wait_list, NULL);
}

cl_int clWaitForEvents(cl_uint n, const cl_event *events) {
    ENTER(10);
    for (cl_uint i = 0; i < n; i++) end_up_to(queue_of(events[i]), events[i]->number);
    return CL_SUCCESS;
}

/* The setting `command_error` is the status with which every command ends. */
cl_int clGetEventInfo(cl_event event, cl_event_info name, OUT) {
    ENTER(10);
    if (!has_ended(queue_of(event), event->number)) return VALUE(cl_int, CL_QUEUED);
    end_up_to(queue_of(event), event->number);
    return VALUE(cl_int, number("command_error", CL_COMPLETE));
}

/* A command takes as many microseconds as its number. As clvk, each takes one, but is given the time of
 * all those that were queued since the last flush. */
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, OUT) {
    ENTER(10);
    if (!(queue_of(event)->properties & CL_QUEUE_PROFILING_ENABLE)) return CL_PROFILING_INFO_NOT_AVAILABLE;
    long microseconds = event->number - (is("name", "clvk") ? event->batch_start : 0);
    return VALUE(cl_ulong, 5000 + (name == CL_PROFILING_COMMAND_END ? 1000 * microseconds : 0));
}

cl_int clSetEventCallback(cl_event event, cl_int when, void (*notify)(cl_event, cl_int, void *), void *data) { return enter(__func__, 11); }
cl_int clRetainEvent(cl_event event) { return retain(__func__, event); }
cl_int clRetainCommandQueue(cl_command_queue queue) { return retain(__func__, queue); }
cl_int clReleaseEvent(cl_event event) { return release(event); }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return release(queue); }
