/* Lines from a descriptor, without the waiting that stdio would hide. */
#ifndef SECSTREAM_DEVICE_LINES_H
#define SECSTREAM_DEVICE_LINES_H

#include "secstream.h"

enum { MOST_LINE_BYTES = 1 << 20 };

typedef struct {
  int descriptor;
  bool ended;
  /* The line in hand has outgrown the buffer, and its start is gone. */
  bool overlong;
  size_t start;
  size_t end;
  uint64_t number;
  uint8_t bytes[MOST_LINE_BYTES];
} lines;

typedef enum { NO_LINE, LINE, OVERLONG_LINE } line_kind;

/* Reads once, which may wait. False if the input fails, with `errno` set. */
bool read_more(lines *input);

/* The next line among what has been read, which lasts until read_more. It skips blank ones. */
line_kind next_line(lines *input, secstream_bytes *line);

#endif
