package io.secstream.protocol.internal.codec;

import com.google.protobuf.WireFormat;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.KeyBundle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The bytes of a key bundle, whoever holds it. They end in a checksum, because a key with a changed
 * bit still encrypts, and would spoil every sum that its device takes part in.
 */
public final class KeyBundles {
  private static final byte CHECKSUM_TAG =
      KeyBundle.CHECKSUM_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_FIXED32;
  private static final int TRAILER_BYTES = 1 + Integer.BYTES;

  private KeyBundles() {}

  public static byte[] write(KeyBundle.Builder bundle) {
    return withChecksum(
        bundle.setVersion(Format.KEY_BUNDLE.version()).clearChecksum().build().toByteArray());
  }

  public static KeyBundle read(byte[] bytes) {
    KeyBundle bundle = Format.KEY_BUNDLE.parse(bytes, KeyBundle.parser(), KeyBundle::getVersion);
    byte[] body = Arrays.copyOf(bytes, Math.max(0, bytes.length - TRAILER_BYTES));
    if (!Arrays.equals(withChecksum(body), bytes)) {
      throw Format.KEY_BUNDLE.malformed("it is cut off or damaged");
    }
    return bundle;
  }

  private static byte[] withChecksum(byte[] body) {
    CRC32C checksum = new CRC32C();
    checksum.update(body);
    return ByteBuffer.allocate(body.length + TRAILER_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(body)
        .put(CHECKSUM_TAG)
        .putInt((int) checksum.getValue())
        .array();
  }
}
