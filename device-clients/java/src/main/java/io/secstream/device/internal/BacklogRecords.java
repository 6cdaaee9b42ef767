package io.secstream.device.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A backlog's entries as bytes: the body's length (4), a checksum (4), and the body, which is a
 * version (1), the key set (8), the partition (4), the topic after its length (1) and the envelope.
 *
 * <p>The checksum is the CRC-32C of the record's position (8) and its body, so that stale bytes
 * which a file system shows after a power cut are no record.
 */
final class BacklogRecords {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int FIXED_BODY_BYTES = 1 + Long.BYTES + Integer.BYTES + 1;

  /** An entry, and the position after it. */
  record Found(Backlog.Entry entry, long end) {}

  private BacklogRecords() {}

  static int sizeOf(Outgoing outgoing) {
    return (int) sizeOf(outgoing.topic(), outgoing.envelope().size());
  }

  /** Kafka's topics have ASCII names of at most 249 characters. */
  static long sizeOf(String topic, long envelopeBytes) {
    return HEADER_BYTES + FIXED_BODY_BYTES + topic.length() + envelopeBytes;
  }

  static byte[] write(Backlog.Entry entry, long position) {
    Outgoing outgoing = entry.outgoing();
    byte[] record = new byte[sizeOf(outgoing)];
    int bodyBytes = record.length - HEADER_BYTES;
    ByteBuffer out =
        ByteBuffer.wrap(record)
            .putInt(bodyBytes)
            .putInt(0)
            .put(VERSION)
            .putLong(entry.keySet())
            .putInt(outgoing.partition())
            .put((byte) outgoing.topic().length())
            .put(outgoing.topic().getBytes(UTF_8));
    outgoing.envelope().copyTo(out);
    out.putInt(Integer.BYTES, checksum(position, record, HEADER_BYTES, bodyBytes));
    return record;
  }

  /** Every whole record in bytes that start at a position. Torn or damaged ones are passed over. */
  static List<Found> read(byte[] bytes, long position) throws IOException {
    List<Found> found = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    for (int at = 0; at <= bytes.length - HEADER_BYTES; ) {
      int bodyBytes = in.getInt(at);
      int body = at + HEADER_BYTES;
      if (bodyBytes >= FIXED_BODY_BYTES
          && bodyBytes <= bytes.length - body
          && in.getInt(at + Integer.BYTES) == checksum(position + at, bytes, body, bodyBytes)) {
        at = body + bodyBytes;
        found.add(new Found(entry(in.slice(body, bodyBytes)), position + at));
      } else {
        at++;
      }
    }
    return found;
  }

  /** The checksum of a position alone. */
  static int checksum(long position) {
    return checksum(position, new byte[0], 0, 0);
  }

  private static Backlog.Entry entry(ByteBuffer body) throws IOException {
    if (body.get() != VERSION) {
      throw new IOException("a later release wrote the device's buffer; upgrade SecStream");
    }
    long keySet = body.getLong();
    int partition = body.getInt();
    byte[] topic = new byte[Byte.toUnsignedInt(body.get())];
    body.get(topic);
    return new Backlog.Entry(
        keySet, new Outgoing(new String(topic, UTF_8), partition, ByteString.copyFrom(body)));
  }

  private static int checksum(long position, byte[] bytes, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(ByteBuffer.allocate(Long.BYTES).putLong(position).array());
    crc.update(bytes, start, length);
    return (int) crc.getValue();
  }
}
