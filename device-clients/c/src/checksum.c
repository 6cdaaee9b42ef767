#include "checksum.h"

uint32_t ss_crc32c(uint32_t before, const uint8_t *bytes, size_t length) {
  uint32_t crc = ~before;
  for (size_t i = 0; i < length; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) {
      crc = (crc >> 1) ^ (0x82F63B78U & (0 - (crc & 1)));
    }
  }
  return ~crc;
}
