/* A mock OpenCL driver, for the faults that real drivers cannot be made to show.
 *
 * Tests steer it with mock_set(), or MOCK_CL="key=value,..." in the environment, and read its
 * counters with mock_count(). It counts a "violation" wherever a real driver would crash. Objects
 * are on the heap, so valgrind sees any use after a release.
 *
 * Its "compiler" finds each `kernel void NAME(...)`. These words in a source have an effect:
 * SYNTAX_ERROR, MOCK_CRASH, MOCK_HANG, MOCK_NOISE, and VALUE=N, which its kernels write to their
 * first argument.
 *
 * Under the platform name of AMD, clvk or NVIDIA, it has some manners of that driver. */
#define _GNU_SOURCE
#include "opencl.h" /* header.rs writes it */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
/* Its C library lacks these two. */
char *strsep(char **rest, const char *separators);
char *strndup(const char *text, size_t length);
/* Its abort() only exits, where a real driver's crash would bring up Windows' error report. */
#define abort() (fflush(stderr), __builtin_trap())
#endif

#define MAX_DEVICES 4

typedef struct object {
    atomic_int references;
    struct object *parent;
    void (*destroy)(void *);
} object;

/* Only a sub-device is counted, and its index is its parent's. */
struct _cl_device_id { object base; int index; };
struct _cl_context { object base; cl_uint count; cl_device_id devices[MAX_DEVICES]; };
struct _cl_program {
    object base;
    cl_uint count;
    cl_device_id devices[MAX_DEVICES];
    atomic_int status[MAX_DEVICES], building, kernels, sizes_asked, kernels_made;
    cl_program_binary_type type;
    int from_binary;
    char *source;
};

/* A command does its work at once, but counts as unfinished until its queue is flushed. While the
 * setting `busy` is 1, only a wait ends it. Commands are numbered from 1. */
struct _cl_command_queue {
    object base;
    cl_device_id device;
    cl_ulong properties;
    atomic_long queued, flushed, ended;
    /* The host memory of unfinished copies, by the commands' numbers. It is read once more when they
     * end, for valgrind to see that it is still there. */
    struct { const volatile char *_Atomic host; long number; } copies[64];
};

/* A sub-buffer, or an image of a buffer, has that as its parent and points into its bytes. */
struct _cl_mem {
    object base;
    cl_mem whole;
    char *bytes;
    size_t size;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t extent[2];
    /* The last command on the whole. */
    cl_command_queue user;
    long use;
    int was_written;
    /* As on a GPU, the host maps a copy. It is freed when the mapping ends. */
    char *mapped;
    size_t mapped_start, mapped_size;
    cl_map_flags mapped_for;
};

extern struct _cl_device_id mock_devices[MAX_DEVICES];

const char *setting(const char *key, const char *otherwise);
long long number(const char *key, long otherwise);
int is(const char *key, const char *value);
void mock_set(const char *key, const char *value);
long count(const char *key, long by);
cl_int violation(const char *what);
void tear_down(void);

/* AMD runs groups past the device's limit for a kernel that requires them. */
int is_amd(void);

/* Counts the call, and gives the error that it is to fail with. `since` is 12 for OpenCL 1.2. */
cl_int enter(const char *function, int since);
#define ENTER(since) do { cl_int e = enter(__func__, since); if (e) return e; } while (0)
#define ENTER_CREATE(since) do { cl_int e = enter(__func__, since); if (status) *status = e; if (e) return NULL; } while (0)
#define REFUSE(code) do { if (status) *status = (code); return NULL; } while (0)

void *create(size_t size, void *parent, void (*destroy)(void *));
void hold(void *handle);
void let_go(void *handle);
cl_int retain(const char *function, void *handle);
cl_int release(void *handle);

#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event
/* Adds a command to the queue, and gives its event if that is asked for. */
cl_int command(cl_command_queue queue, EVENTS);
/* The next command uses `host` until it ends. The counter `hosts_in_use` counts these. */
void borrow_host(cl_command_queue queue, const void *host);
int has_ended(cl_command_queue queue, long number);

#define OUT size_t room, void *value, size_t *size
cl_int answer(const void *data, size_t length, OUT);
#define VALUE(type, data) answer(&(type){data}, sizeof(type), room, value, size)
#define TEXT(text) answer(text, strlen(text) + 1, room, value, size)

/* Writes the kernels' names, joined by `;`, and returns how many there are. */
size_t kernel_names(const char *source, char *names, size_t room);
cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_uint name, size_t input_size, const size_t *group, OUT);
