package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A device's call for a sealed bundle, not yet authenticated. docs/gateway.md has the bytes.
 *
 * @param tagged all that comes before the tag
 */
record Ask(
    ByteString credential,
    ByteString nonce,
    List<Long> holding,
    ByteString tagged,
    ByteString tag) {
  static final int TAG_BYTES = 16;
  private static final byte VERSION = 1;
  private static final int NONCE_START = 1 + 16;
  private static final int COUNT_PLACE = NONCE_START + 16;
  private static final int HOLDING_START = COUNT_PLACE + 1;

  static Optional<Ask> parse(ByteString bytes) {
    if (bytes.size() < HOLDING_START || bytes.byteAt(0) != VERSION) {
      return Optional.empty();
    }
    int tagStart = HOLDING_START + Long.BYTES * Byte.toUnsignedInt(bytes.byteAt(COUNT_PLACE));
    if (bytes.size() != tagStart + TAG_BYTES) {
      return Optional.empty();
    }
    List<Long> holding = new ArrayList<>();
    ByteBuffer ids = bytes.substring(HOLDING_START, tagStart).asReadOnlyByteBuffer();
    while (ids.hasRemaining()) {
      holding.add(ids.getLong());
    }
    return Optional.of(
        new Ask(
            bytes.substring(1, NONCE_START),
            bytes.substring(NONCE_START, COUNT_PLACE),
            holding,
            bytes.substring(0, tagStart),
            bytes.substring(tagStart)));
  }
}
