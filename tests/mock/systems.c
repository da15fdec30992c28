/* What other systems have in place of a plain library and plain locks. */
#include "mock.h"
#ifdef __linux__
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

/* As on a Pixel phone, these two are the way in. */
void enableOpenCL(void) { count("enabled", 1); }

void *loadOpenCLPointer(const char *name) {
    if (!count("enabled", 0)) return NULL;
    mock_set("name", "Pixel");
    return dlsym(RTLD_DEFAULT, name);
}

/* With the mock in LD_PRELOAD, this is the process's flock(). Like NFS, it locks only a file that is
 * open for writing. */
int flock(int file, int operation) {
    if ((fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) return errno = EBADF, -1;
    fputs("NFS has locked a file\n", stdout), fflush(stdout);
    return syscall(SYS_flock, file, operation);
}
#endif
