#ifndef SECSTREAM_LINUX_LETTER_CASE_H
#define SECSTREAM_LINUX_LETTER_CASE_H

#include "secstream.h"

/* As secstream_locale.map_case. It needs no context. */
bool sl_map_case(void *context, bool upper, secstream_bytes text, uint8_t *out, size_t *length);

#endif
