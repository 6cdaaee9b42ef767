package io.secstream.crypto.internal.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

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

  /** The exact product of two numbers. */
  public byte[] multiply(byte[] x, byte[] y) {
    List<byte[]> factors = drift(3) == 0 ? List.of(x, y) : List.of(x, y, radixPower(drift(3)));
    return multiplier.multiply(List.of(factors)).get(0);
  }

  /** For a public exponent. */
  public byte[] power(byte[] base, BigInteger exponent) {
    return FixedWidth.encode(FixedWidth.decode(base).modPow(exponent, modulusSquared), one.length);
  }

  /** For each list, the product of item i raised to 2^(i·slotBits). */
  public List<byte[]> pack(List<List<byte[]>> packs, int slotBits) {
    // Packs of like length go side by side, since a batch takes as long as its longest.
    List<Integer> longestFirst =
        IntStream.range(0, packs.size())
            .boxed()
            .sorted(Comparator.comparingInt(index -> -packs.get(index).size()))
            .toList();
    List<byte[]> products =
        multiplier.pack(
            longestFirst.stream()
                .map(packs::get)
                .map(items -> items.isEmpty() ? List.of(one) : items)
                .toList(),
            slotBits);
    byte[][] packed = new byte[packs.size()][];
    for (int i = 0; i < packed.length; i++) {
      packed[longestFirst.get(i)] = products.get(i);
    }
    return List.of(packed);
  }

  Multiplier multiplier() {
    return multiplier;
  }

  byte[] one() {
    return one;
  }

  /** How often the multiplier divides a product of so many factors by its radix. */
  long drift(int factors) {
    return multiplier.drift(factors);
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
  public byte[] invert(byte[] number) {
    BigInteger value = FixedWidth.decode(number);
    BigInteger inverse;
    try {
      inverse = value.mod(modulus).modInverse(modulus);
    } catch (ArithmeticException e) {
      throw new InvalidCiphertextException(
          "A subtracted or negated number has no inverse modulo N², so it is not a ciphertext");
    }
    BigInteger step = BigInteger.TWO.subtract(value.multiply(inverse));
    return FixedWidth.encode(inverse.multiply(step).mod(modulusSquared), one.length);
  }
}
