/* Errors for the caller, and warnings from the background. */
#ifndef SECSTREAM_LINUX_REPORT_H
#define SECSTREAM_LINUX_REPORT_H

#include "secstream_linux.h"

typedef struct {
  void *context;
  void (*warn)(void *context, const char *text);
} sl_listener;

__attribute__((format(printf, 2, 3))) void sl_describe(secstream_linux_error *error,
                                                       const char *format, ...);

/* Describes a failure, and has its status as its value. */
#define SL_FAIL(error, status, ...) (sl_describe((error), __VA_ARGS__), (status))

#define SL_OUT_OF_MEMORY(error) SL_FAIL((error), SECSTREAM_SHORT_MEMORY, "out of memory")

/* Passes on a status of the core with its own sentence. */
static inline secstream_status sl_explained(secstream_linux_error *error, secstream_status status) {
  return status == SECSTREAM_OK ? status
                                : SL_FAIL(error, status, "%s", secstream_status_text(status));
}

__attribute__((format(printf, 2, 3))) void sl_warn(const sl_listener *listener, const char *format,
                                                   ...);

#endif
