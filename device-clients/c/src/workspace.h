/* The memory of one reading, which is taken and given back like a stack. */
#ifndef SECSTREAM_WORKSPACE_H
#define SECSTREAM_WORKSPACE_H

#include <string.h>

#include "secstream.h"

/* The first failure sticks, so that a chain of operations needs one check, at its end. */
typedef struct {
  uint8_t *next;
  uint8_t *end;
  secstream_status status;
} ss_workspace;

static inline void ss_fail(ss_workspace *work, secstream_status status) {
  if (work->status == SECSTREAM_OK) {
    work->status = status;
  }
}

/* Aligned to 8 bytes, or NULL. */
static inline void *ss_take(ss_workspace *work, size_t bytes) {
  if (bytes > ((size_t)(work->end - work->next) & ~(size_t)7)) {
    ss_fail(work, SECSTREAM_OVERFLOW);
    return NULL;
  }
  void *taken = work->next;
  work->next += (bytes + 7) & ~(size_t)7;
  return taken;
}

/* Whether memory was taken at or after `mark`. It may be anywhere, as in the bundle. */
static inline bool ss_taken_since(const ss_workspace *work, const uint8_t *mark, const void *data) {
  return (uintptr_t)data >= (uintptr_t)mark && (uintptr_t)data < (uintptr_t)work->end;
}

/* Moves memory that was just given back down to the first free place. */
static inline void *ss_retake(ss_workspace *work, const void *data, size_t bytes) {
  void *place = work->next;
  work->next += (bytes + 7) & ~(size_t)7;
  return memmove(place, data, bytes);
}

#endif
