package io.secstream.crypto.internal.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The numbers modulo N² on one back end. Thread-safe, and shared by the adders of a key. */
public final class CiphertextGroup {
  private final BigInteger modulus;
  private final BigInteger modulusSquared;
  private final Multiplier multiplier;
  private final byte[] one;
  private final Map<Long, byte[]> radixPowers = new ConcurrentHashMap<>();

  public CiphertextGroup(BigInteger modulus, Backend backend) {
    this.modulus = modulus;
    this.modulusSquared = modulus.pow(2);
    this.multiplier =
        backend == Backend.BIG_INTEGER
            ? new BigIntegerMultiplier(modulusSquared)
            : new KernelMultiplier(modulus, backend);
    this.one = FixedWidth.encode(BigInteger.ONE, 2 * modulus.bitLength() / Byte.SIZE);
  }

  Multiplier multiplier() {
    return multiplier;
  }

  byte[] one() {
    return one;
  }

  /** How often the multiplier divides a product of so many factors by its radix. */
  long drift(int factors) {
    return multiplier.driftBits() == 0 ? 0 : 2L * factors - 1;
  }

  /** A power of the multiplier's radix. Every power is kept, so ask for few different ones. */
  byte[] radixPower(long exponent) {
    return radixPowers.computeIfAbsent(exponent, this::computeRadixPower);
  }

  private byte[] computeRadixPower(long exponent) {
    BigInteger radix = BigInteger.ONE.shiftLeft(multiplier.driftBits());
    return FixedWidth.encode(
        radix.modPow(BigInteger.valueOf(exponent), modulusSquared), one.length);
  }

  /** Inverts modulo N and lifts the result with a Newton step, which beats inverting modulo N². */
  byte[] invert(byte[] number) {
    BigInteger value = FixedWidth.decode(number);
    BigInteger inverse;
    try {
      inverse = value.mod(modulus).modInverse(modulus);
    } catch (ArithmeticException e) {
      throw new InvalidCiphertextException(
          "A subtracted number has no inverse modulo N², so it is not a ciphertext");
    }
    BigInteger step = BigInteger.TWO.subtract(value.multiply(inverse));
    return FixedWidth.encode(inverse.multiply(step).mod(modulusSquared), one.length);
  }
}
