#ifndef SECSTREAM_DEVICE_PUBLISH_H
#define SECSTREAM_DEVICE_PUBLISH_H

#include "console.h"
#include "options.h"

/* Publishes the lines of standard input until it ends, or SIGINT or SIGTERM comes. */
exit_status publish(const publish_options *options);

#endif
