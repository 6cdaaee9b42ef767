#include "siv.h"

enum { BLOCK = SECSTREAM_BLOCK_BYTES, STREAM_BLOCKS = 4, PADDING = 0x80 };

/* Multiplies by x in GF(2^128). */
static void double_block(uint8_t *block) {
  uint32_t carry = 0x87 & ss_mask(block[0] >> 7);
  for (size_t i = BLOCK; i > 0; i--) {
    carry ^= (uint32_t)block[i - 1] << 1;
    block[i - 1] = (uint8_t)carry;
    carry >>= 8;
  }
}

/* The CMAC of a message whose last 16 bytes are first xored with `ending`, unless that is NULL. */
static bool cmac(const secstream_crypto *crypto, const ss_siv *siv, secstream_bytes message,
                 const uint8_t *ending, uint8_t *mac) {
  bool done = true;
  size_t filled = 0;
  memset(mac, 0, BLOCK);
  for (size_t i = 0; i < message.length; i++) {
    if (filled == BLOCK) {
      done = done && crypto->aes_blocks(crypto->context, &siv->mac, mac, 1);
      filled = 0;
    }
    size_t left = message.length - i;
    mac[filled++] ^= message.data[i] ^ (ending != NULL && left <= BLOCK ? ending[BLOCK - left] : 0);
  }
  uint8_t subkey[BLOCK];
  memcpy(subkey, siv->subkey, BLOCK);
  if (filled < BLOCK) {
    mac[filled] ^= PADDING;
    double_block(subkey);
  }
  ss_xor(mac, subkey, BLOCK);
  ss_wipe(subkey, BLOCK);
  return done && crypto->aes_blocks(crypto->context, &siv->mac, mac, 1);
}

secstream_status ss_siv_start(const secstream_crypto *crypto, ss_siv *siv, const uint8_t *key) {
  uint8_t block[BLOCK] = {0};
  secstream_bytes first = {key, SS_KEY_BYTES};
  secstream_bytes second = {key + SS_KEY_BYTES, SS_KEY_BYTES};
  memset(siv, 0, sizeof *siv);
  bool done = crypto->aes_expand(crypto->context, first, &siv->mac) &&
              crypto->aes_expand(crypto->context, second, &siv->stream) &&
              crypto->aes_blocks(crypto->context, &siv->mac, siv->subkey, 1);
  double_block(siv->subkey);
  done = done && cmac(crypto, siv, SS_ARRAY(block), NULL, siv->associated) &&
         cmac(crypto, siv, SS_LABEL(""), NULL, block);
  double_block(siv->associated);
  ss_xor(siv->associated, block, BLOCK);
  ss_wipe(block, BLOCK);
  return ss_platform(done);
}

static bool synthetic_iv(const secstream_crypto *crypto, const ss_siv *siv, secstream_bytes plain,
                         uint8_t *iv) {
  if (plain.length >= BLOCK) {
    return cmac(crypto, siv, plain, siv->associated, iv);
  }
  uint8_t block[BLOCK];
  memcpy(block, siv->associated, BLOCK);
  double_block(block);
  ss_xor(block, plain.data, plain.length);
  block[plain.length] ^= PADDING;
  bool done = cmac(crypto, siv, SS_ARRAY(block), NULL, iv);
  ss_wipe(block, BLOCK);
  return done;
}

secstream_status ss_siv_encrypt(const secstream_crypto *crypto, const ss_siv *siv,
                                secstream_bytes plain, uint8_t *out) {
  bool done = synthetic_iv(crypto, siv, plain, out);
  uint8_t counter[BLOCK];
  uint8_t stream[STREAM_BLOCKS * BLOCK];
  memcpy(counter, out, BLOCK);
  /* The RFC clears these bits, so that the last four bytes can count without a carry. */
  counter[8] &= 0x7F;
  counter[12] &= 0x7F;
  for (size_t at = 0; done && at < plain.length; at += sizeof stream) {
    size_t length = plain.length - at < sizeof stream ? plain.length - at : sizeof stream;
    done = crypto->aes_stream(crypto->context, &siv->stream, counter, stream,
                              (length + BLOCK - 1) / BLOCK);
    if (done) {
      ss_xor(stream, plain.data + at, length);
      memcpy(out + BLOCK + at, stream, length);
    }
    uint32_t carry = STREAM_BLOCKS;
    for (size_t i = BLOCK; i > BLOCK - 4; i--, carry >>= 8) {
      carry += counter[i - 1];
      counter[i - 1] = (uint8_t)carry;
    }
  }
  ss_wipe(stream, sizeof stream);
  ss_wipe(out, done ? 0 : BLOCK + plain.length);
  return ss_platform(done);
}
