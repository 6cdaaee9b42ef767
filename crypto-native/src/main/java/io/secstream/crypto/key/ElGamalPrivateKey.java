package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** An ElGamal key that decrypts. {@link ElGamalPublicKey} says what the scheme guarantees. */
public final class ElGamalPrivateKey {
  private static final int MIN_SEED_BYTES = 16;
  private static final int TALLY_SEED_BYTES = 32;

  /**
   * x, where h = g^−x, so that decryption inverts nothing. It is even: −1 is the only element of
   * small order, and a hint that was multiplied by it would otherwise reveal the lowest bit.
   */
  private final byte[] exponent;

  private final EcElGamalPrivateKey tallyKey;
  private final ElGamalPublicKey publicKey;

  private ElGamalPrivateKey(SafePrimeGroup group, byte[] exponent, EcElGamalPrivateKey tallyKey) {
    this.exponent = exponent;
    this.tallyKey = tallyKey;
    BigInteger inverse = group.generator().modInverse(group.prime());
    BigInteger element =
        group.arithmetic(Backend.active()).powers(List.of(inverse), exponent).get(0);
    byte[] point = ElGamalKeyFormat.CURVE_PUBLIC.body(tallyKey.publicKey().toBytes());
    this.publicKey =
        ElGamalPublicKey.parse(
            ElGamalKeyFormat.PUBLIC.encode(group.bits(), group.encode(element), point));
  }

  /**
   * The key of a seed, the same on every platform and in every release.
   *
   * @param seed at least 16 random bytes
   * @param groupBits 2048 or 3072
   */
  public static ElGamalPrivateKey derive(SecretBytes seed, int groupBits) {
    SafePrimeGroup group = SafePrimeGroup.ofBits(groupBits);
    if (seed.size() < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "An ElGamal seed needs at least %d bytes, not %d".formatted(MIN_SEED_BYTES, seed.size()));
    }
    String context = "secstream/elgamal/1/" + groupBits;
    byte[] exponent =
        seed.derive(group.exponentBytes(), (context + "/x").getBytes(US_ASCII)).reveal();
    exponent[exponent.length - 1] &= ~1;
    SecretBytes tallySeed = seed.derive(TALLY_SEED_BYTES, (context + "/tally").getBytes(US_ASCII));
    return new ElGamalPrivateKey(group, exponent, EcElGamalPrivateKey.derive(tallySeed));
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws InvalidKeyMaterialException if the bytes are no private key
   */
  public static ElGamalPrivateKey parse(SecretBytes bytes) {
    SafePrimeGroup group =
        SafePrimeGroup.ofBits(ElGamalKeyFormat.PRIVATE.groupBits(bytes.reveal()));
    byte[] body = ElGamalKeyFormat.PRIVATE.body(bytes.reveal());
    byte[] exponent = Arrays.copyOf(body, group.exponentBytes());
    BigInteger number = FixedWidth.decode(exponent);
    if (number.signum() == 0 || number.testBit(0)) {
      throw ElGamalKeyFormat.PRIVATE.refusal("its exponent is damaged");
    }
    byte[] scalar = Arrays.copyOfRange(body, exponent.length, body.length);
    SecretBytes tallyKey =
        SecretBytes.copyOf(ElGamalKeyFormat.CURVE_PRIVATE.encode(P256.BITS, scalar));
    return new ElGamalPrivateKey(group, exponent, EcElGamalPrivateKey.parse(tallyKey));
  }

  /** The stored form, which {@link #parse} reads. */
  public SecretBytes toBytes() {
    byte[] scalar = ElGamalKeyFormat.CURVE_PRIVATE.body(tallyKey.toBytes().reveal());
    return SecretBytes.copyOf(
        ElGamalKeyFormat.PRIVATE.encode(publicKey.groupBits(), exponent, scalar));
  }

  public ElGamalPublicKey publicKey() {
    return publicKey;
  }

  byte[] exponent() {
    return exponent.clone();
  }

  EcElGamalPrivateKey tallyKey() {
    return tallyKey;
  }

  /** Keys are equal if their public halves are, which determine the rest. */
  @Override
  public boolean equals(Object other) {
    return other instanceof ElGamalPrivateKey key && publicKey.equals(key.publicKey);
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
