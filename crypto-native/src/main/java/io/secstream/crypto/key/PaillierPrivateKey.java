package io.secstream.crypto.key;

import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.paillier.KeyDerivation;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;

/** A Paillier key that decrypts. {@link PaillierPublicKey} says what the scheme guarantees. */
public final class PaillierPrivateKey {
  private final PrivateNumbers numbers;
  private final PaillierPublicKey publicKey;

  private PaillierPrivateKey(PrivateNumbers numbers) {
    this.numbers = numbers;
    this.publicKey = PaillierPublicKey.parse(numbers.encodePublicKey());
  }

  /**
   * The key of a seed, the same on every platform and in every release. The time that this takes
   * depends on the seed.
   *
   * @param seed at least 16 random bytes
   * @param modulusBits 2048 or 3072
   */
  public static PaillierPrivateKey derive(SecretBytes seed, int modulusBits) {
    return new PaillierPrivateKey(KeyDerivation.derive(seed.reveal(), checked(modulusBits)));
  }

  /** Like {@link #derive}, for the subgroup variant. The two keys of one seed are unrelated. */
  public static PaillierPrivateKey deriveSubgroup(SecretBytes seed, int modulusBits) {
    return new PaillierPrivateKey(
        KeyDerivation.deriveSubgroup(seed.reveal(), checked(modulusBits)));
  }

  private static int checked(int modulusBits) {
    if (modulusBits != 2048 && modulusBits != 3072) {
      throw new InvalidKeyMaterialException(
          "A Paillier key has 2048 or 3072 bits, not " + modulusBits);
    }
    return modulusBits;
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws InvalidKeyMaterialException if the bytes are no private key
   */
  public static PaillierPrivateKey parse(SecretBytes bytes) {
    return new PaillierPrivateKey(PrivateNumbers.decode(bytes.reveal()));
  }

  /** The stored form, which {@link #parse} reads. */
  public SecretBytes toBytes() {
    return SecretBytes.copyOf(numbers.encode());
  }

  public PaillierPublicKey publicKey() {
    return publicKey;
  }

  PrivateNumbers numbers() {
    return numbers;
  }

  /** Keys are equal if their public halves are, which determine the rest. */
  @Override
  public boolean equals(Object other) {
    return other instanceof PaillierPrivateKey key && publicKey.equals(key.publicKey);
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
