#include "clocks.h"

#include <stdatomic.h>
#include <sys/timex.h>
#include <time.h>

bool sl_system_clock(void *context, int64_t *millis) {
  (void)context;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *millis = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
  return true;
}

bool secstream_linux_synchronised_clock(void *context, int64_t *millis) {
  /* The kernel takes its word back after some hours offline, just when the buffer is needed. */
  static atomic_bool has_been_set;
  struct timex state = {0};
  if (!has_been_set && adjtimex(&state) >= 0 && (state.status & STA_UNSYNC) == 0) {
    has_been_set = true;
  }
  return has_been_set && sl_system_clock(context, millis);
}
