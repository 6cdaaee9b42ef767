package io.secstream.crypto.key;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.key.comparable.Ff1Numerals;
import java.math.BigInteger;
import java.util.function.UnaryOperator;

/**
 * Format-preserving encryption of whole numbers (FF1, NIST SP 800-38G): the ciphertext is another
 * number of the same range.
 *
 * <p>It reveals which ciphertexts hold the same plaintext and tweak, and nothing of their order. It
 * is not authenticated: any number of the range decrypts to some other, under any key. Thread-safe.
 */
public final class Ff1Integers {
  private final IntegerRange range;
  private final Ff1Numerals cipher;
  private final String name;

  /**
   * A cipher for one range. Give each range a key of its own.
   *
   * @param key an AES key of 16, 24 or 32 bytes
   * @throws PlaintextRangeException if the range holds fewer than a million numbers
   */
  public Ff1Integers(SecretBytes key, IntegerRange range) {
    if (range.size().compareTo(Ff1Numerals.MIN_DOMAIN) < 0) {
      throw new PlaintextRangeException(
          "FF1 needs a million values or more, and %s has %s; widen the range or use AES-SIV"
              .formatted(range, range.size()));
    }
    this.range = range;
    this.cipher = new Ff1Numerals(key.reveal(), 2);
    this.name = new SchemeSecrets(key, "ff1", "").name();
  }

  /**
   * Encrypts under a public tweak, which may be empty.
   *
   * @throws PlaintextRangeException if the number is outside the range
   */
  public BigInteger encrypt(BigInteger plaintext, byte[] tweak) {
    return walk(plaintext, bits -> cipher.encrypt(bits, tweak));
  }

  /**
   * The plaintext.
   *
   * @throws InvalidCiphertextException if the number is outside the range
   */
  public BigInteger decrypt(BigInteger ciphertext, byte[] tweak) {
    if (!range.contains(ciphertext)) {
      throw new InvalidCiphertextException(
          "Not a ciphertext of %s: it is outside %s".formatted(this, range));
    }
    return walk(ciphertext, bits -> cipher.decrypt(bits, tweak));
  }

  @Override
  public String toString() {
    return name;
  }

  /**
   * Cycle walking. The range holds over half of all bit strings, so two steps are enough on
   * average.
   */
  private BigInteger walk(BigInteger start, UnaryOperator<byte[]> step) {
    BigInteger offset = range.offsetOf(start);
    byte[] bits = new byte[range.bits()];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = (byte) (offset.testBit(bits.length - 1 - i) ? 1 : 0);
    }
    while (true) {
      bits = step.apply(bits);
      BigInteger number = range.min().add(numberOf(bits));
      if (range.contains(number)) {
        return number;
      }
    }
  }

  private static BigInteger numberOf(byte[] bits) {
    byte[] bytes = new byte[(bits.length + 7) / 8];
    for (int place = 0; place < bits.length; place++) {
      bytes[bytes.length - 1 - place / 8] |= (byte) (bits[bits.length - 1 - place] << (place % 8));
    }
    return FixedWidth.decode(bytes);
  }
}
