package io.secstream.crypto.internal.multiplicative;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.bouncycastle.crypto.params.DHParameters;

/** The squares modulo a safe prime p of RFC 7919. Their number is prime, and 2 generates them. */
public final class SafePrimeGroup {
  // The RFC asks for exponents of at least 225 and 275 bits.
  private static final List<SafePrimeGroup> GROUPS =
      List.of(
          new SafePrimeGroup(DHStandardGroups.rfc7919_ffdhe2048, 32),
          new SafePrimeGroup(DHStandardGroups.rfc7919_ffdhe3072, 40));

  /** The smaller root is below p/2, and garbage passes a bound with a chance below 2⁻¹²⁸. */
  private static final int UNUSED_BITS = 2 + 128;

  private record Table(Backend backend, int exponentBytes) {}

  private final BigInteger prime;
  private final BigInteger generator;
  private final int exponentBytes;
  private final Map<Backend, ModularArithmetic> arithmetics = new ConcurrentHashMap<>();
  private final Map<Table, ModularArithmetic.FixedBase> tables = new ConcurrentHashMap<>();

  private SafePrimeGroup(DHParameters parameters, int exponentBytes) {
    this.prime = parameters.getP();
    this.generator = parameters.getG();
    this.exponentBytes = exponentBytes;
  }

  /** The one instance of that size, or {@link InvalidKeyMaterialException}. */
  public static SafePrimeGroup ofBits(int bits) {
    return GROUPS.stream()
        .filter(group -> group.bits() == bits)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidKeyMaterialException(
                    "A group for ElGamal or SMHE has 2048 or 3072 bits, not " + bits));
  }

  public BigInteger prime() {
    return prime;
  }

  public BigInteger generator() {
    return generator;
  }

  public int bits() {
    return prime.bitLength();
  }

  public int plaintextBits() {
    return bits() - UNUSED_BITS;
  }

  public int elementBytes() {
    return bits() / Byte.SIZE;
  }

  /** The length of a secret exponent. */
  public int exponentBytes() {
    return exponentBytes;
  }

  public ModularArithmetic arithmetic(Backend backend) {
    return arithmetics.computeIfAbsent(backend, absent -> ModularArithmetic.of(prime, backend));
  }

  /** The generator's table for exponents of this length, shared by the whole process. */
  public ModularArithmetic.FixedBase generatorTable(Backend backend, int lengthBytes) {
    return tables.computeIfAbsent(
        new Table(backend, lengthBytes),
        absent -> arithmetic(backend).fixedBase(generator, lengthBytes));
  }

  public BigInteger multiply(BigInteger left, BigInteger right) {
    return left.multiply(right).mod(prime);
  }

  /**
   * The element that stands for a number's magnitude: its square, or 1 for zero.
   *
   * @throws PlaintextRangeException if the magnitude has more than {@link #plaintextBits}
   */
  public BigInteger square(BigInteger number) {
    BigInteger magnitude = number.abs().max(BigInteger.ONE);
    if (magnitude.bitLength() > plaintextBits()) {
      throw new PlaintextRangeException(
          "A number is too large for a group of %d bits: its magnitude must be below 2^%d"
              .formatted(bits(), plaintextBits()));
    }
    return multiply(magnitude, magnitude);
  }

  public byte[] encode(BigInteger element) {
    return FixedWidth.encode(element, elementBytes());
  }

  /** The next number, from 1 to p − 1. Whether it is a square is left to decryption. */
  public BigInteger read(ByteBuffer in) {
    if (in.remaining() < elementBytes()) {
      throw FractionFormat.refusal("it is too short for a group of " + bits() + " bits");
    }
    byte[] bytes = new byte[elementBytes()];
    in.get(bytes);
    BigInteger element = FixedWidth.decode(bytes);
    if (element.signum() == 0 || element.compareTo(prime) >= 0) {
      throw FractionFormat.refusal("a number in it is zero or not below the prime");
    }
    return element;
  }
}
