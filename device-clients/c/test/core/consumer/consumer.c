/* Built by `check` against the installed library, with nothing but pkg-config's flags. */
#include <secstream.h>
#include <stdio.h>

int main(void) {
  const secstream_crypto crypto = {0};
  const secstream_config config = {.crypto = &crypto};
  const uint8_t version_two[] = {0x08, 0x02};
  size_t needed = 0;
  secstream_status status =
      secstream_measure(&config, (secstream_bytes){version_two, sizeof version_two}, &needed);
  if (status != SECSTREAM_BUNDLE_TOO_NEW) {
    puts(secstream_status_text(status));
    return 1;
  }
  return 0;
}
