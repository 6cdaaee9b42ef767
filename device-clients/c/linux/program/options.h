/* The arguments of `publish`. */
#ifndef SECSTREAM_DEVICE_OPTIONS_H
#define SECSTREAM_DEVICE_OPTIONS_H

#include "secstream_linux.h"

enum { MOST_SETTINGS = 128 };

typedef struct {
  secstream_linux_config config;
  const char *stream;
  int64_t wait_millis;
  /* Each name is a copy that its value lies in. */
  secstream_linux_setting kafka[MOST_SETTINGS];
} publish_options;

/* Says what is wrong, if anything is. Free the options even then. */
bool parse_options(int count, char **arguments, publish_options *options);

void free_options(publish_options *options);

#endif
