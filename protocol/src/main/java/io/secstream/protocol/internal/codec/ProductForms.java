package io.secstream.protocol.internal.codec;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * The form of a column under a multiplicative scheme: two ciphertexts, of the number's units and of
 * its presence. The value is their quotient, so NULL is a division by zero, which every product of
 * it remembers and the cloud cannot see.
 */
public final class ProductForms {
  public static final int GROUP_BITS = 2048;

  private static final int ELGAMAL_BYTES = 1180;

  /** An SMHE ciphertext names its place in its series, which takes more bytes as it grows. */
  private static final int SMHE_MIN_BYTES = 752;

  private static final int SMHE_MAX_BYTES = 816;

  private ProductForms() {}

  /** The two numbers to encrypt. The value must have just the decimals that its reader expects. */
  public static List<BigInteger> plaintexts(Value value) {
    return value instanceof Value.Decimal number
        ? List.of(number.value().unscaledValue(), BigInteger.ONE)
        : List.of(BigInteger.ZERO, BigInteger.ZERO);
  }

  public static byte[] join(List<byte[]> ciphertexts) {
    byte[] units = ciphertexts.get(0);
    byte[] presence = ciphertexts.get(1);
    return ByteBuffer.allocate(Character.BYTES + units.length + presence.length)
        .putChar((char) units.length)
        .put(units)
        .put(presence)
        .array();
  }

  /**
   * The ciphertexts of the units and of the presence.
   *
   * @throws InvalidCiphertextException unless each has the form of one factor
   */
  public static List<byte[]> split(byte[] column) {
    int end =
        Character.BYTES + (column.length < Character.BYTES ? 0 : ByteBuffer.wrap(column).getChar());
    if (end > column.length) {
      throw new InvalidCiphertextException("A multiplicative column is cut off");
    }
    List<byte[]> halves =
        List.of(
            Arrays.copyOfRange(column, Character.BYTES, end),
            Arrays.copyOfRange(column, end, column.length));
    if (halves.stream()
        .map(FractionFormat::parse)
        .anyMatch(half -> half.factors() != 1 || half.divided())) {
      throw new InvalidCiphertextException("A multiplicative column holds a product");
    }
    return halves;
  }

  public static SmheParameters smhe(long keySet) {
    return SmheParameters.of(keySet, GROUP_BITS);
  }

  static int minBytes(Scheme scheme) {
    return scheme == Scheme.SMHE ? SMHE_MIN_BYTES : ELGAMAL_BYTES;
  }

  static int maxBytes(Scheme scheme) {
    return scheme == Scheme.SMHE ? SMHE_MAX_BYTES : ELGAMAL_BYTES;
  }
}
