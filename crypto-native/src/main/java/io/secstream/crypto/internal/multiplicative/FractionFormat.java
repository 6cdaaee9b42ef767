package io.secstream.crypto.internal.multiplicative;

import io.secstream.crypto.InvalidCiphertextException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The wire form of ElGamal and SMHE: a version byte, the number of factors in two bytes, then the
 * parts, each after its length in four. The last two parts come only after a division.
 *
 * @param parts the numerator, the tally of all factors, the denominator and the tally of divisors
 */
public record FractionFormat(int factors, List<byte[]> parts) {
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 3;
  private static final int WHOLE_PARTS = 2;
  private static final int DIVIDED_PARTS = 4;

  /** The ciphertext of one whole number. */
  public static byte[] fresh(byte[] magnitude, byte[] tally) {
    return new FractionFormat(1, List.of(magnitude, tally)).toBytes();
  }

  /** Splits the bytes into parts, or throws {@link InvalidCiphertextException}. */
  public static FractionFormat parse(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (in.remaining() < HEADER_BYTES || in.get() != VERSION) {
      throw refusal("it does not start with format version " + VERSION);
    }
    int factors = Short.toUnsignedInt(in.getShort());
    List<byte[]> parts = new ArrayList<>();
    while (in.hasRemaining() && parts.size() < DIVIDED_PARTS) {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      if (length < 0 || length > in.remaining()) {
        throw refusal("it is cut off");
      }
      byte[] part = new byte[length];
      in.get(part);
      parts.add(part);
    }
    if (in.hasRemaining() || (parts.size() != WHOLE_PARTS && parts.size() != DIVIDED_PARTS)) {
      throw refusal("it has neither two parts nor four");
    }
    if (factors > Tally.MAX_FACTORS) {
      throw refusal("it claims more than " + Tally.MAX_FACTORS + " factors");
    }
    return new FractionFormat(factors, List.copyOf(parts));
  }

  public boolean divided() {
    return parts.size() == DIVIDED_PARTS;
  }

  public byte[] numerator() {
    return parts.get(0);
  }

  public byte[] tally() {
    return parts.get(1);
  }

  public byte[] denominator() {
    return parts.get(2);
  }

  public byte[] divisorTally() {
    return parts.get(3);
  }

  public byte[] toBytes() {
    int size = HEADER_BYTES + parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum();
    ByteBuffer out = ByteBuffer.allocate(size).put((byte) VERSION).putShort((short) factors);
    parts.forEach(part -> out.putInt(part.length).put(part));
    return out.array();
  }

  static InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not a multiplicative ciphertext: " + reason);
  }
}
