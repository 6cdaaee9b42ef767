package io.secstream.crypto.key;

import io.secstream.crypto.Backend;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.internal.key.multiplicative.FractionDecoder;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.ElGamalPair;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import java.math.BigInteger;
import java.util.List;

/**
 * Decrypts ElGamal ciphertexts to exact fractions. Thread-safe. The time taken shows roughly how
 * large the numbers are, and how many factors were zero.
 */
public final class ElGamalDecryptor {
  private final ElGamalPrivateKey key;
  private final SafePrimeGroup group;
  private final ModularArithmetic arithmetic;
  private final EcElGamalDecryptor tallies;
  private final FractionDecoder decoder;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public ElGamalDecryptor(ElGamalPrivateKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public ElGamalDecryptor(ElGamalPrivateKey key, Backend backend) {
    this.key = key;
    this.group = SafePrimeGroup.ofBits(key.publicKey().groupBits());
    this.arithmetic = group.arithmetic(backend);
    this.tallies = new EcElGamalDecryptor(key.tallyKey(), ElGamalEncryptor.TALLY);
    this.decoder = new FractionDecoder(group, backend, this::square, this::tally);
  }

  /**
   * The plaintext.
   *
   * @throws KeyMismatchException if the ciphertext was parsed with another key
   * @throws io.secstream.crypto.InvalidCiphertextException if it holds no value within its bounds
   * @throws io.secstream.crypto.DivisionByZeroException if it comes of a division by zero
   */
  public Fraction decrypt(ElGamalCiphertext ciphertext) {
    if (!ciphertext.publicKey().equals(key.publicKey())) {
      throw new KeyMismatchException("Cannot decrypt a %s with the %s".formatted(ciphertext, key));
    }
    return decoder.decode(
        ciphertext.toBytes(), ciphertext.numeratorBound(), ciphertext.denominatorBound());
  }

  private BigInteger square(byte[] part) {
    ElGamalPair pair = ElGamalPair.parse(group, part);
    List<BigInteger> unmasking = arithmetic.powers(List.of(pair.hint()), key.exponent());
    return arithmetic.products(unmasking, List.of(pair.masked())).get(0);
  }

  private long tally(byte[] part, long bound) {
    return tallies.residues(part, bound)[0];
  }
}
