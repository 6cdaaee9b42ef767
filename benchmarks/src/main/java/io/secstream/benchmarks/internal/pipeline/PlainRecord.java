package io.secstream.benchmarks.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** An input record of the ordinary topology: a reading or, with no meter, a watermark. */
record PlainRecord(long timeMillis, long watts, String meter) {
  private static final int FIXED_BYTES = 2 * Long.BYTES;

  static PlainRecord watermark(long timeMillis) {
    return new PlainRecord(timeMillis, 0, "");
  }

  static PlainRecord parse(byte[] bytes) {
    ByteBuffer fixed = ByteBuffer.wrap(bytes);
    String meter = new String(bytes, FIXED_BYTES, bytes.length - FIXED_BYTES, UTF_8);
    return new PlainRecord(fixed.getLong(), fixed.getLong(), meter);
  }

  boolean isWatermark() {
    return meter.isEmpty();
  }

  byte[] toBytes() {
    byte[] name = meter.getBytes(UTF_8);
    return ByteBuffer.allocate(FIXED_BYTES + name.length)
        .putLong(timeMillis)
        .putLong(watts)
        .put(name)
        .array();
  }
}
