#ifndef SECSTREAM_DEVICE_CONSOLE_H
#define SECSTREAM_DEVICE_CONSOLE_H

#include "secstream_linux.h"

typedef enum { DONE = 0, FAILED = 1, WRONG_CALL = 2, LINES_REJECTED = 3 } exit_status;

/* Writes one line to standard error. Control characters, which input may hold, become '?'. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

/* For a failure before anything was published. */
exit_status refuse(secstream_status status, const secstream_linux_error *error);

#endif
