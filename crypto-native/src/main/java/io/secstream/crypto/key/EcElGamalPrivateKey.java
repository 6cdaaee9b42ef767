package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** An EC-ElGamal key that decrypts. {@link EcElGamalPublicKey} says what the scheme guarantees. */
public final class EcElGamalPrivateKey {
  private static final int MIN_SEED_BYTES = 16;
  private static final int SCALAR_BYTES = P256.BITS / Byte.SIZE;

  /** Drawn beyond the size of the order, so that the remainder is as good as uniform. */
  private static final int SURPLUS_BYTES = 16;

  private final BigInteger scalar;
  private final EcElGamalPublicKey publicKey;

  private EcElGamalPrivateKey(BigInteger scalar) {
    byte[] point = P256.encode(new FixedPointCombMultiplier().multiply(P256.GENERATOR, scalar));
    this.scalar = scalar;
    this.publicKey =
        EcElGamalPublicKey.parse(ElGamalKeyFormat.CURVE_PUBLIC.encode(P256.BITS, point));
  }

  /**
   * The key of a seed, the same on every platform and in every release.
   *
   * @param seed at least 16 random bytes
   */
  public static EcElGamalPrivateKey derive(SecretBytes seed) {
    if (seed.size() < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "An EC-ElGamal seed needs at least %d bytes, not %d"
              .formatted(MIN_SEED_BYTES, seed.size()));
    }
    SecretBytes drawn =
        seed.derive(SCALAR_BYTES + SURPLUS_BYTES, "secstream/ec-elgamal/1".getBytes(US_ASCII));
    return new EcElGamalPrivateKey(
        FixedWidth.decode(drawn.reveal())
            .mod(P256.ORDER.subtract(BigInteger.ONE))
            .add(BigInteger.ONE));
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws InvalidKeyMaterialException if the bytes are no private key
   */
  public static EcElGamalPrivateKey parse(SecretBytes bytes) {
    BigInteger scalar = FixedWidth.decode(ElGamalKeyFormat.CURVE_PRIVATE.body(bytes.reveal()));
    if (scalar.signum() == 0 || scalar.compareTo(P256.ORDER) >= 0) {
      throw ElGamalKeyFormat.CURVE_PRIVATE.refusal("its number is out of range");
    }
    return new EcElGamalPrivateKey(scalar);
  }

  /** The stored form, which {@link #parse} reads. */
  public SecretBytes toBytes() {
    return SecretBytes.copyOf(
        ElGamalKeyFormat.CURVE_PRIVATE.encode(P256.BITS, FixedWidth.encode(scalar, SCALAR_BYTES)));
  }

  public EcElGamalPublicKey publicKey() {
    return publicKey;
  }

  BigInteger scalar() {
    return scalar;
  }

  /** Keys are equal if their public halves are, which determine the rest. */
  @Override
  public boolean equals(Object other) {
    return other instanceof EcElGamalPrivateKey key && publicKey.equals(key.publicKey);
  }

  @Override
  public int hashCode() {
    return publicKey.hashCode();
  }

  @Override
  public String toString() {
    return "private key of " + publicKey;
  }
}
