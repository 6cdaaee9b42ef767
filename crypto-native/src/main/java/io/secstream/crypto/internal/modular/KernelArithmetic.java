package io.secstream.crypto.internal.modular;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.kernel.Batch;
import io.secstream.crypto.internal.kernel.PowerTable;
import io.secstream.crypto.internal.kernel.Ring;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Modular arithmetic in the C kernel. */
final class KernelArithmetic implements ModularArithmetic {
  /** Each pair is followed by the factor that undoes Montgomery's division. */
  private static final int FACTORS = 3;

  private final BigInteger modulus;
  private final Ring ring;
  private final int widthBytes;
  private final byte[] correction;

  KernelArithmetic(BigInteger modulus, Backend backend) {
    this.modulus = modulus;
    this.ring = Ring.modulo(modulus, backend);
    this.widthBytes = ring.numberBytes();
    int lostBits = ring.driftBits() * (int) ring.drift(FACTORS);
    this.correction =
        FixedWidth.encode(BigInteger.ONE.shiftLeft(lostBits).mod(modulus), widthBytes);
  }

  @Override
  public List<BigInteger> products(List<BigInteger> left, List<BigInteger> right) {
    int count = left.size();
    if (count != right.size()) {
      throw new IllegalArgumentException(
          "Cannot pair %d factors with %d".formatted(count, right.size()));
    }
    List<byte[]> factors = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Collections.addAll(factors, encode(left.get(i)), encode(right.get(i)), correction);
    }
    int[] lengths = new int[count];
    Arrays.fill(lengths, FACTORS);
    byte[] batch = Batch.join(factors, widthBytes);
    byte[] products = Batch.allocate(count, widthBytes);
    Ring.check(Calls.ss_multiply(ring.memory(), batch, factors.size(), lengths, count, products));
    return decode(Batch.split(products, widthBytes));
  }

  @Override
  public List<BigInteger> powers(List<BigInteger> bases, byte[] exponent) {
    List<byte[]> encoded = bases.stream().map(this::encode).toList();
    byte[] digits = exponent.length == 0 ? new byte[1] : exponent;
    byte[] powers = Batch.allocate(encoded.size(), widthBytes);
    Ring.check(
        Calls.ss_power(
            ring.memory(),
            Batch.join(encoded, widthBytes),
            encoded.size(),
            digits,
            digits.length,
            powers,
            ring.workspace()));
    return decode(Batch.split(powers, widthBytes));
  }

  @Override
  public FixedBase fixedBase(BigInteger base, int exponentBytes) {
    PowerTable table = new PowerTable(ring, checked(base), exponentBytes);
    return exponents -> decode(table.powers(exponents));
  }

  private BigInteger checked(BigInteger operand) {
    if (operand.signum() < 0 || operand.compareTo(modulus) >= 0) {
      throw new IllegalArgumentException("An operand is negative or not below the modulus");
    }
    return operand;
  }

  private byte[] encode(BigInteger operand) {
    return FixedWidth.encode(checked(operand), widthBytes);
  }

  private static List<BigInteger> decode(List<byte[]> numbers) {
    return numbers.stream().map(FixedWidth::decode).toList();
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_multiply(
        ByteBuffer ring,
        byte[] factors,
        int factorCount,
        int[] lengths,
        int count,
        byte[] products);

    static native int ss_power(
        ByteBuffer ring,
        byte[] bases,
        int count,
        byte[] exponent,
        int exponentBytes,
        byte[] powers,
        ByteBuffer workspace);
  }
}
