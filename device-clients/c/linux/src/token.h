/* An enrolment token, read from its text. */
#ifndef SECSTREAM_LINUX_TOKEN_H
#define SECSTREAM_LINUX_TOKEN_H

#include "buffer.h"
#include "report.h"

/* Its parts point into `wire`, which the caller discards. */
typedef struct {
  sl_buffer wire;
  secstream_bytes url;
  secstream_bytes authority;
  secstream_bytes credential;
  secstream_bytes secret;
} sl_token;

secstream_status sl_read_token(const char *text, sl_token *token, secstream_linux_error *error);

#endif
