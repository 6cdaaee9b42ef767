#include "report.h"

#include <stdarg.h>
#include <stdio.h>

void sl_describe(secstream_linux_error *error, const char *format, ...) {
  if (error != NULL) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it knows va_start only in its first file. */
    (void)vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
  }
}

void sl_warn(const sl_listener *listener, const char *format, ...) {
  if (listener->warn != NULL) {
    char text[2 * sizeof(secstream_linux_error)];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it knows va_start only in its first file. */
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    listener->warn(listener->context, text);
  }
}
