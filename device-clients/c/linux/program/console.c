#include "console.h"

#include <stdarg.h>
#include <stdio.h>

void say(const char *format, ...) {
  char text[2 * sizeof(secstream_linux_error)];
  va_list arguments;
  va_start(arguments, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.*): it knows va_start only in its first file. */
  (void)vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  for (char *letter = text; *letter != 0; letter++) {
    if ((unsigned char)*letter < ' ') {
      *letter = '?';
    }
  }
  (void)fprintf(stderr, "secstream-device: %s\n", text);
}

exit_status refuse(secstream_status status, const secstream_linux_error *error) {
  say("%s", error->text);
  return status == SECSTREAM_INVALID_ARGUMENT || status == SECSTREAM_UNKNOWN_STREAM ||
                 status == SECSTREAM_REFUSED
             ? WRONG_CALL
             : FAILED;
}
