#include "lines.h"

#include <errno.h>
#include <unistd.h>

/* Little enough that what has been read is soon on the disk. */
enum { READ_BYTES = 16 << 10 };

static const uint8_t BYTE_ORDER_MARK[] = {0xEF, 0xBB, 0xBF};

static bool is_blank(secstream_bytes line) {
  for (size_t i = 0; i < line.length; i++) {
    if (line.data[i] != ' ' && line.data[i] != '\t' && line.data[i] != '\r') {
      return false;
    }
  }
  return true;
}

bool read_more(lines *input) {
  memmove(input->bytes, input->bytes + input->start, input->end - input->start);
  input->end -= input->start;
  input->start = 0;
  if (input->end == MOST_LINE_BYTES) {
    input->overlong = true;
    input->end = 0;
  }
  size_t room = MOST_LINE_BYTES - input->end;
  ssize_t length =
      read(input->descriptor, input->bytes + input->end, room < READ_BYTES ? room : READ_BYTES);
  if (length < 0) {
    return errno == EINTR || errno == EAGAIN;
  }
  input->end += (size_t)length;
  input->ended = length == 0;
  return true;
}

line_kind next_line(lines *input, secstream_bytes *line) {
  do {
    const uint8_t *start = input->bytes + input->start;
    size_t left = input->end - input->start;
    const uint8_t *end = memchr(start, '\n', left);
    if (end == NULL && !(input->ended && (left > 0 || input->overlong))) {
      return NO_LINE;
    }
    *line = (secstream_bytes){start, end == NULL ? left : (size_t)(end - start)};
    input->start += line->length + (end != NULL);
    if (++input->number == 1 && line->length >= sizeof BYTE_ORDER_MARK &&
        memcmp(start, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) == 0) {
      line->data += sizeof BYTE_ORDER_MARK;
      line->length -= sizeof BYTE_ORDER_MARK;
    }
    if (input->overlong) {
      input->overlong = false;
      return OVERLONG_LINE;
    }
  } while (is_blank(*line));
  return LINE;
}
