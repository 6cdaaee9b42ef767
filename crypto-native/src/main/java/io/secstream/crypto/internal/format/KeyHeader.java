package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;

/** What every stored key starts with: the format's version, the key's kind and its size in bits. */
record KeyHeader(char kind, int bits) {
  static final int BYTES = 4;
  private static final int VERSION = 1;

  /** Checks the version; the kind and the size are for the caller to judge. */
  static KeyHeader read(byte[] key, Function<String, InvalidKeyMaterialException> refusal) {
    if (key.length < BYTES) {
      throw refusal.apply("it is cut off");
    }
    ByteBuffer in = ByteBuffer.wrap(key);
    int version = Byte.toUnsignedInt(in.get());
    if (version != VERSION) {
      throw refusal.apply(
          "it has format version %d and this release reads version %d; upgrade SecStream"
              .formatted(version, VERSION));
    }
    return new KeyHeader((char) Byte.toUnsignedInt(in.get()), Short.toUnsignedInt(in.getShort()));
  }

  /** Refuses a key unless exactly so many bytes follow its header. */
  static void requireBody(
      byte[] key, int bodyBytes, Function<String, InvalidKeyMaterialException> refusal) {
    if (key.length != BYTES + bodyBytes) {
      throw refusal.apply("it has %d bytes, not %d".formatted(key.length, BYTES + bodyBytes));
    }
  }

  /** A whole stored key. */
  byte[] followedBy(byte[]... numbers) {
    ByteBuffer out =
        ByteBuffer.allocate(BYTES + Arrays.stream(numbers).mapToInt(number -> number.length).sum());
    out.put((byte) VERSION).put((byte) kind).putShort((short) bits);
    Arrays.stream(numbers).forEach(out::put);
    return out.array();
  }
}
