package io.secstream.runtime.internal.sums;

import static java.util.Objects.requireNonNull;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import java.math.BigInteger;
import java.util.List;

/** Reads the ciphertexts of one multiplicative key, which then multiply without being opened. */
public interface Multiplier {
  /**
   * A ciphertext with the bounds that it had when it was written.
   *
   * @throws InvalidCiphertextException if the bytes are none
   */
  MultiplicativeCiphertext<?> parse(
      byte[] bytes, BigInteger numeratorBound, BigInteger denominatorBound);

  static Multiplier of(KeyFamily family, PublicKeySet keys) {
    if (family.scheme() == Scheme.SMHE) {
      SmheParameters parameters = ProductForms.smhe(keys.id());
      return (bytes, above, below) -> SmheCiphertext.parse(parameters, bytes, above, below);
    }
    ElGamalPublicKey key = requireNonNull(keys.elGamalKeys().get(family));
    return (bytes, above, below) -> ElGamalCiphertext.parse(key, bytes, above, below);
  }

  /** The units of a column, which have at most this magnitude, over its presence. */
  default MultiplicativeCiphertext<?> read(byte[] column, BigInteger bound) {
    List<byte[]> halves = ProductForms.split(column);
    return product(
        parse(halves.get(0), bound, BigInteger.ONE),
        parse(halves.get(1), BigInteger.ONE, BigInteger.ONE).invert());
  }

  /** Both must come of multipliers of one key. */
  @SuppressWarnings("unchecked")
  static <C extends MultiplicativeCiphertext<C>> C product(
      MultiplicativeCiphertext<C> left, MultiplicativeCiphertext<?> right) {
    return left.multiply((C) right);
  }
}
