#include "letter_case.h"

#include <stdlib.h>

#include <unicase.h>

bool sl_map_case(void *context, bool upper, secstream_bytes text, uint8_t *out, size_t *length) {
  (void)context;
  *length = 3 * text.length;
  if (text.length == 0) {
    return true;
  }
  uint8_t *mapped =
      (upper ? u8_toupper : u8_tolower)(text.data, text.length, NULL, NULL, out, length);
  if (mapped != out) {
    free(mapped);
    return false;
  }
  return true;
}
