package io.secstream.crypto.key;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.key.comparable.RisingFunction;
import io.secstream.crypto.internal.primitive.Hmac;
import java.math.BigInteger;

/**
 * Order-preserving encryption of the signed numbers of a range, after Boldyreva, Chenette, Lee and
 * O'Neill. Ciphertexts of one key have one width, and sort as their plaintexts do under {@link
 * java.util.Arrays#compareUnsigned(byte[], byte[])}. Every JVM gives the same bytes.
 *
 * <p>It is deterministic. A single ciphertext reveals about the upper half of the bits of its
 * plaintext's offset in the range. Prefer {@link Ore} unless a store must sort the bytes itself.
 * Thread-safe.
 */
public final class Ope {
  /** At most one string in 2⁶⁴ is a ciphertext, so damage and other keys are noticed. */
  private static final int EXPANSION_BYTES = 8;

  private final IntegerRange range;
  private final int ciphertextBytes;
  private final RisingFunction function;
  private final String name;

  /**
   * The key of a seed and a range. Another range gives an unrelated key.
   *
   * @param seed at least 16 random bytes
   */
  public Ope(SecretBytes seed, IntegerRange range) {
    SchemeSecrets secrets = SchemeSecrets.of(seed, "ope", range);
    this.range = range;
    this.ciphertextBytes = (range.bits() + 7) / 8 + EXPANSION_BYTES;
    Hmac coins = new Hmac(secrets.key("coins", Hmac.BYTES).reveal());
    this.function = new RisingFunction(coins, range.size(), ciphertextBytes * Byte.SIZE);
    this.name = secrets.name();
  }

  /** The width of every ciphertext of this range. */
  public int ciphertextBytes() {
    return ciphertextBytes;
  }

  /**
   * The wire form.
   *
   * @throws io.secstream.crypto.PlaintextRangeException if the number is outside the range
   */
  public byte[] encrypt(BigInteger number) {
    return FixedWidth.encode(function.apply(range.offsetOf(number)), ciphertextBytes);
  }

  /**
   * The plaintext.
   *
   * @throws InvalidCiphertextException if no number of the range encrypts to these bytes
   */
  public BigInteger decrypt(byte[] ciphertext) {
    if (ciphertext.length != ciphertextBytes) {
      throw refusal("it is not " + ciphertextBytes + " bytes long");
    }
    return function
        .invert(FixedWidth.decode(ciphertext))
        .map(range.min()::add)
        .orElseThrow(() -> refusal("it is damaged, or was made with another key or range"));
  }

  @Override
  public String toString() {
    return name;
  }

  private InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not a ciphertext of " + this + ": " + reason);
  }
}
