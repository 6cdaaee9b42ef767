package io.secstream.runtime.internal.cloud;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Steps through Protocol Buffers' wire format in an array. It reads what {@link CodedInputStream}
 * does, but whole words at once, and can be pointed at the next record.
 */
final class WireCursor {
  private static final VarHandle FIXED =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] buffer = {};
  private int position;
  private int limit;

  void start(byte[] source, int start, int length) {
    buffer = source;
    position = start;
    limit = start + length;
  }

  boolean hasMore() {
    return position < limit;
  }

  int position() {
    return position;
  }

  /** Keeps to the next field's bytes, and returns what {@link #leave} needs. */
  int enter() throws IOException {
    int outer = limit;
    int length = length();
    limit = position + length;
    return outer;
  }

  void leave(int outer) {
    limit = outer;
  }

  int tag() throws IOException {
    return uint32();
  }

  int uint32() throws IOException {
    // Nearly every tag and length is one byte.
    return position < limit && buffer[position] >= 0 ? buffer[position++] : (int) varint();
  }

  long varint() throws IOException {
    long number = 0;
    int at = position;
    for (int shift = 0; shift < Long.SIZE && at < limit; shift += 7) {
      byte next = buffer[at++];
      number |= (next & 0x7FL) << shift;
      // Parsers differ on what a tenth byte's other bits mean.
      if (next >= 0 && (shift < Long.SIZE - 1 || next <= 1)) {
        position = at;
        return number;
      }
    }
    throw new IOException("a number is cut off, or too long");
  }

  long fixed64() throws IOException {
    if (limit - position < Long.BYTES) {
      throw new IOException("a number is cut off");
    }
    position += Long.BYTES;
    return (long) FIXED.get(buffer, position - Long.BYTES);
  }

  /** Passes over a field of bytes, and returns where they start. They end at {@link #position}. */
  int bytes() throws IOException {
    int length = length();
    position += length;
    return position - length;
  }

  void skip(int tag) throws IOException {
    if (WireFormat.getTagFieldNumber(tag) == 0) {
      throw new IOException("a field has no number");
    }
    if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
      var unused = bytes();
      return;
    }
    CodedInputStream rest = CodedInputStream.newInstance(buffer, position, limit - position);
    if (!rest.skipField(tag)) {
      throw new IOException("a group ends that never began");
    }
    position += rest.getTotalBytesRead();
  }

  private int length() throws IOException {
    int length = uint32();
    if (length < 0 || length > limit - position) {
      throw new IOException("a field is cut off");
    }
    return length;
  }
}
