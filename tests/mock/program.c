/* Programs: creating them, building them, and calling back. */
#include "mock.h"

typedef void (*callback)(cl_program, void *);

static void destroy_program(void *program) { free(((cl_program)program)->source); }

static cl_program new_program(cl_context context, cl_uint n, const cl_device_id *devices, char *source) {
    cl_program program = create(sizeof *program, context, destroy_program);
    program->count = n ? n : context->count;
    for (cl_uint i = 0; i < program->count; i++) program->devices[i] = n ? devices[i] : context->devices[i];
    for (int i = 0; i < MAX_DEVICES; i++) program->status[i] = CL_BUILD_NONE;
    program->source = source;
    return program;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint n, const char **texts, const size_t *lengths, cl_int *status) {
    ENTER_CREATE(10);
    if (is("null_object", "1")) return NULL;
    if (n != 1 || strlen(texts[0]) != lengths[0]) REFUSE(violation("source lengths"));
    return new_program(context, 0, NULL, strdup(texts[0]));
}

/* A binary is the program's type as a digit, then its source. */
cl_program clCreateProgramWithBinary(cl_context context, cl_uint n, const cl_device_id *devices, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *each, cl_int *status) {
    ENTER_CREATE(10);
    int refused = is("refuse_binary", "create");
    for (cl_uint i = 0; i < n; i++) refused |= each[i] = strchr("124", binaries[i][0]) ? CL_SUCCESS : CL_INVALID_BINARY;
    if (refused) REFUSE(CL_INVALID_BINARY);
    cl_program program = new_program(context, n, devices, strndup((const char *)binaries[0] + 1, lengths[0] - 1));
    program->type = binaries[0][0] - '0';
    program->from_binary = 1;
    return program;
}

static cl_program from_il(cl_context context, const void *il, size_t length, cl_int *status) {
    ENTER_CREATE(12);
    if ((size_t)il % 4) REFUSE(violation("a module that is not aligned"));
    return new_program(context, 0, NULL, strndup(il, length));
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *status) {
    ENTER_CREATE(21);
    return from_il(context, il, length, status);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clGetKernelSubGroupInfoKHR")) return (void *)sub_group_info;
    return strcmp(name, "clCreateProgramWithILKHR") ? NULL : (void *)from_il;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size, const void *value) {
    return enter(__func__, 22);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint n, const cl_device_id *devices, const char *names, cl_int *status) {
    ENTER_CREATE(12);
    mock_set("built_in", names);
    cl_program program = new_program(context, n, devices, strdup("kernel void fixed(global int *o) VALUE=5"));
    for (int i = 0; i < MAX_DEVICES; i++) program->status[i] = CL_BUILD_SUCCESS;
    program->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return program;
}

typedef struct { cl_program program; int targets[MAX_DEVICES]; callback notify; void *data; int wants_arg_info; } job;

/* How many compiles have begun, in all processes. */
static long count_tally(void) {
    FILE *tally = fopen(setting("tally", "/dev/null"), "r");
    long lines = 0;
    for (int byte; tally && (byte = fgetc(tally)) != EOF;) lines += byte == '\n';
    if (tally) fclose(tally);
    return lines;
}

static int compile(const job *work) {
    cl_program program = work->program;
    if (!program->from_binary) {
        count("compiles", 1);
        FILE *tally = fopen(setting("tally", "/dev/null"), "a");
        if (tally) fprintf(tally, "%d %zu\n", getpid(), strlen(program->source)), fclose(tally);
        if (strstr(program->source, "MOCK_NOISE"))
            for (int i = 0; i < 20000; i++) fputs("\211CLPROG\ndone \033[2J", i % 2 ? stdout : stderr), fflush(stderr);
        if (strstr(program->source, "MOCK_CRASH")) fputs("mock: last words\n", stderr), abort();
        while (strstr(program->source, "MOCK_HANG") || is("hold", "1")) usleep(1000);
        while (!getenv("OPENCL_PROGRAM_WORKER") && count_tally() < number("parent_waits_for_compiles", 0)) usleep(1000);
        /* Like a real compiler, it registers exit handlers as it goes. */
        if (is("late_handlers", "1")) atexit(tear_down);
        count("compiling", 1);
        usleep(1000 * number("build_ms", 0));
        count("compiling", -1);
    }
    int failed = 0, all_fail = strstr(program->source, "SYNTAX_ERROR") || (program->from_binary && is("refuse_binary", "build"));
    /* Like NVIDIA, it cannot write the argument info of a kernel with no parameters. */
    all_fail |= work->wants_arg_info && !program->from_binary && is("name", "NVIDIA CUDA") && strstr(program->source, "(void)");
    for (int i = 0; i < MAX_DEVICES; i++)
        if (work->targets[i]) failed |= all_fail || number("fail_device", -1) == i;
    program->building = 0;
    for (int i = 0; i < MAX_DEVICES; i++)
        if (work->targets[i]) program->status[i] = all_fail || number("fail_device", -1) == i ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    return failed;
}

static void *in_background(void *argument) {
    job *work = argument;
    if (is("callback", "early")) work->notify(work->program, work->data);
    usleep(20000);
    if (work->program->building) compile(work);
    if (is("callback", "late")) usleep(50000);
    if (!is("callback", "early") && !is("callback", "silent")) work->notify(work->program, work->data);
    let_go(work->program);
    free(work);
    count("threads", -1);
    return NULL;
}

/* "callback" is: never, twice or lying (success whatever happened) on the calling thread; thread,
 * early, late or silent (never) with the build in the background; or after, for a blocking build
 * whose callback comes from another thread later. */
static cl_int run(cl_program program, cl_uint n, const cl_device_id *devices, const char *options,
                  cl_program_binary_type type, cl_int failure, callback notify, void *data) {
    if (program->kernels) return violation("a build with a kernel attached");
    if (atomic_exchange(&program->building, 1)) return violation("two builds of one program at once");
    mock_set("options", options ? options : "");
    if (notify) count("notified_builds", 1);
    job work = {program, {0}, notify, data, options && strstr(options, "-cl-kernel-arg-info")};
    for (cl_uint i = 0; i < n; i++) {
        if (work.targets[devices[i]->index]++) violation("a device listed twice");
        program->status[devices[i]->index] = CL_BUILD_IN_PROGRESS;
    }
    program->type = type;
    int background = is("callback", "thread") || is("callback", "early") || is("callback", "late") || is("callback", "silent");
    cl_int result = notify && background ? CL_SUCCESS : compile(&work) ? number("build_error", failure) : CL_SUCCESS;
    if (notify && (background || is("callback", "after"))) {
        pthread_t thread;
        hold(program);
        count("threads", 1);
        pthread_create(&thread, NULL, in_background, memcpy(malloc(sizeof work), &work, sizeof work));
        pthread_detach(thread);
    } else if (notify && !is("callback", "never")) {
        notify(program, data);
        if (is("callback", "twice")) notify(program, data);
    }
    return notify && is("callback", "lying") ? CL_SUCCESS : result;
}

cl_int clBuildProgram(cl_program program, cl_uint n, const cl_device_id *devices, const char *options, callback notify, void *data) {
    ENTER(10);
    return run(program, n, devices, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_BUILD_PROGRAM_FAILURE, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint n, const cl_device_id *devices, const char *options, cl_uint headers,
                        const cl_program *texts, const char **names, callback notify, void *data) {
    ENTER(12);
    if (!headers != !texts || !headers != !names) return violation("header arrays");
    for (cl_uint i = 0; i < headers; i++) count("header_bytes", strlen(texts[i]->source) + strlen(names[i]));
    return run(program, n, devices, options, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_COMPILE_PROGRAM_FAILURE, notify, data);
}

cl_program clLinkProgram(cl_context context, cl_uint n, const cl_device_id *devices, const char *options, cl_uint inputs,
                         const cl_program *programs, callback notify, void *data, cl_int *status) {
    ENTER_CREATE(12);
    char *source = calloc(1, 4096);
    for (cl_uint i = 0; i < inputs; i++) strncat(source, programs[i]->source, 1000);
    if (strstr(source, "LINK_ERROR")) strcat(source, "SYNTAX_ERROR");
    cl_program program = new_program(context, n, devices, source);
    int library = options && strstr(options, "-create-library");
    cl_program_binary_type type = library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    *status = run(program, n, devices, options, type, CL_LINK_PROGRAM_FAILURE, notify, data);
    return program;
}

size_t kernel_names(const char *source, char *names, size_t room) {
    size_t found = 0, used = *names = 0;
    for (const char *at = source; used < room && (at = strstr(at, "kernel void "));) {
        at += strlen("kernel void ");
        used += snprintf(names + used, room - used, "%s%.*s", found++ ? ";" : "", (int)strcspn(at, "("), at);
    }
    return found;
}

static cl_int write_binaries(cl_program program, unsigned char **binaries) {
    if (!program->sizes_asked) return violation("binaries before their sizes");
    if (is("lazy_kernels", "1") && !program->kernels_made) return violation("a binary taken before its kernels exist");
    for (cl_uint i = 0; i < program->count; i++) {
        if (!binaries[i]) return violation("a null entry for a binary");
        if (program->status[program->devices[i]->index] != CL_BUILD_SUCCESS) continue;
        binaries[i][0] = '0' + program->type;
        memcpy(binaries[i] + 1, program->source, strlen(program->source));
    }
    return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, OUT) {
    ENTER(name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES ? 12 : 10);
    char names[1024];
    size_t kernels = kernel_names(program->source, names, sizeof names), sizes[MAX_DEVICES];
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return VALUE(cl_uint, program->base.references);
    case CL_PROGRAM_DEVICES: return answer(program->devices, program->count * sizeof(void *), room, value, size);
    case CL_PROGRAM_SOURCE: return TEXT(program->source);
    case CL_PROGRAM_NUM_KERNELS: return VALUE(size_t, kernels);
    case CL_PROGRAM_KERNEL_NAMES: return kernels ? TEXT(names) : violation("the names of no kernels");
    case CL_PROGRAM_BINARIES: return write_binaries(program, value);
    case CL_PROGRAM_BINARY_SIZES:
        program->sizes_asked = 1;
        for (cl_uint i = 0; i < program->count; i++)
            sizes[i] = program->status[program->devices[i]->index] ? 0 : number("binary_size", 1 + strlen(program->source));
        return answer(sizes, program->count * sizeof *sizes, room, value, size);
    default: return CL_INVALID_VALUE;
    }
}

/* "log" is hexadecimal, so that it can hold any bytes. */
cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, OUT) {
    ENTER(name == CL_PROGRAM_BINARY_TYPE ? 12 : 10);
    if (name == CL_PROGRAM_BUILD_STATUS) return VALUE(cl_build_status, program->status[device->index]);
    if (name == CL_PROGRAM_BINARY_TYPE) return VALUE(cl_program_binary_type, program->type);
    char log[512];
    size_t length = snprintf(log, sizeof log, "log of device %d", device->index) + 1;
    const char *hex = setting("log", NULL);
    if (hex) for (length = 0; sscanf(hex + 2 * length, "%2hhx", (unsigned char *)log + length) == 1;) length++;
    return answer(log, program->from_binary ? 0 : length, room, value, size);
}

cl_int clRetainProgram(cl_program program) { return retain(__func__, program); }
cl_int clReleaseProgram(cl_program program) { return release(program); }
