#ifndef SECSTREAM_DEVICE_TIME_TEXT_H
#define SECSTREAM_DEVICE_TIME_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Reads RFC 3339, such as 2026-03-01T10:00:00.25+01:00, or a count since 1970 whose digits tell its
 * unit. It rounds down to the millisecond.
 */
bool parse_time(const char *text, int64_t *millis);

#endif
