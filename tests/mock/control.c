/* Settings, counters, fault injection and reference counts. */
#include "mock.h"

static struct entry { char key[64], text[1024]; int is_set; long count; } entries[192];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int torn_down;

#ifdef _WIN32
char *strsep(char **rest, const char *separators) {
    char *start = *rest, *end = start ? strpbrk(start, separators) : NULL;
    if (end) *end++ = 0;
    *rest = end;
    return start;
}

char *strndup(const char *text, size_t length) { return memcpy(calloc(1, length + 1), text, length); }
#endif

static struct entry *find(const char *key) {
    pthread_mutex_lock(&lock);
    struct entry *entry = entries;
    while (entry->key[0] && strcmp(entry->key, key)) entry++;
    if (!entry->key[0]) snprintf(entry->key, sizeof entry->key, "%s", key);
    pthread_mutex_unlock(&lock);
    return entry;
}

void mock_set(const char *key, const char *value) {
    struct entry *entry = find(key);
    pthread_mutex_lock(&lock);
    snprintf(entry->text, sizeof entry->text, "%s", value);
    entry->is_set = 1;
    pthread_mutex_unlock(&lock);
}

const char *setting(const char *key, const char *otherwise) {
    struct entry *entry = find(key);
    return entry->is_set ? entry->text : otherwise;
}

long long number(const char *key, long otherwise) { return setting(key, NULL) ? atoll(setting(key, "")) : otherwise; }
int is(const char *key, const char *value) { return !strcmp(setting(key, ""), value); }
int is_amd(void) { return is("name", "AMD Accelerated Parallel Processing"); }
long count(const char *key, long by) { return __atomic_add_fetch(&find(key)->count, by, __ATOMIC_SEQ_CST); }
long mock_count(const char *key) { return count(key, 0); }
const char *mock_get(const char *key) { return setting(key, ""); }

cl_int violation(const char *what) {
    mock_set("violation", what);
    count("violations", 1);
    return CL_INVALID_OPERATION;
}

/* Like a real driver's static destructors. */
void tear_down(void) {
    torn_down = 1;
    if (count("compiling", 0)) abort();
}

__attribute__((constructor)) static void start(void) {
    char *copy = strdup(getenv("MOCK_CL") ? getenv("MOCK_CL") : ""), *rest = copy;
    for (char *pair; (pair = strsep(&rest, ","));) {
        char *key = strsep(&pair, "=");
        if (pair) mock_set(key, pair);
    }
    free(copy);
    if (is("crash_in_worker", "1") && getenv("OPENCL_PROGRAM_WORKER")) abort();
    while (is("hang_in_worker", "1") && getenv("OPENCL_PROGRAM_WORKER")) usleep(1000);
    atexit(tear_down);
}

cl_int enter(const char *function, int since) {
    if (torn_down) abort();
    count(function, 1);
    const char *version = setting("version", "3.0");
    if ((version[0] - '0') * 10 + version[2] - '0' < since) return violation(function);
    if (count("calls", 1) == number("fail_call", 0) || is("fail", function)) {
        mock_set("failed", function);
        return number("fail_status", CL_OUT_OF_RESOURCES);
    }
    return CL_SUCCESS;
}

void hold(void *handle) { ((object *)handle)->references++; }

void let_go(void *handle) {
    object *self = handle;
    if (--self->references) return;
    if (self->destroy) self->destroy(self);
    if (self->parent) let_go(self->parent);
    free(self);
    count("live", -1);
}

void *create(size_t size, void *parent, void (*destroy)(void *)) {
    object *self = calloc(1, size);
    *self = (object){1, parent, destroy};
    if (parent) hold(parent);
    count("live", 1);
    count("retains", 1);
    return self;
}

cl_int retain(const char *function, void *handle) {
    cl_int error = enter(function, 10);
    if (!error) hold(handle), count("retains", 1);
    return error;
}

cl_int release(void *handle) {
    if (torn_down) abort();
    let_go(handle);
    count("releases", 1);
    return is("fail", "release") ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int answer(const void *data, size_t length, OUT) {
    if (size) *size = setting("size", NULL) ? (size_t)number("size", 0) : length;
    if (value && room < length && !setting("size", NULL)) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, room < length ? room : length);
    return CL_SUCCESS;
}
