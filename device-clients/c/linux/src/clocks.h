#ifndef SECSTREAM_LINUX_CLOCKS_H
#define SECSTREAM_LINUX_CLOCKS_H

#include "secstream_linux.h"

/* As secstream_linux_config.clock. It needs no context, and always knows a time. */
bool sl_system_clock(void *context, int64_t *millis);

#endif
