/* Calls to one key manager, which is known by its authority's key and by nothing else. */
#ifndef SECSTREAM_LINUX_HTTPS_H
#define SECSTREAM_LINUX_HTTPS_H

#include <curl/curl.h>

#include "identity.h"

typedef struct {
  sl_buffer url;
  sl_identity identity;
  /* A call ends as soon as this can be read. Negative for none. */
  int stop;
  /* Keeps the connection between calls. */
  CURLM *pool;
  int certificate_error;
} sl_https;

typedef struct {
  sl_buffer body;
  bool renew;
} sl_answer;

/* The caller then sets `identity`, which is freed with it. Close it even if this fails. */
secstream_status sl_https_open(sl_https *https, secstream_bytes url, int stop,
                               secstream_linux_error *error);

/* The next call shakes hands anew, under the identity that it has by then. */
void sl_https_hang_up(sl_https *https);

void sl_https_close(sl_https *https);

/* A refusal is SECSTREAM_REVOKED or _REFUSED, and what may pass is SECSTREAM_UNREACHABLE. */
secstream_status sl_https_post(sl_https *https, const char *route, const sl_buffer *request,
                               sl_answer *answer, secstream_linux_error *error);

#endif
