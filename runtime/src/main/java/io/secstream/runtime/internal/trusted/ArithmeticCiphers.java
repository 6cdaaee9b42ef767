package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalEncryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SenderKey;
import io.secstream.crypto.key.SmheEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Sets up what encrypts whole sums and products in one column, which may be far larger than a
 * reading.
 */
record ArithmeticCiphers(Column column, long keySet, SecretBytes key, long contractId) {
  /** Encrypts packed totals. */
  interface Sums {
    List<byte[]> encrypt(List<BigInteger> packed);
  }

  /** Encrypts a numerator and a denominator as one fraction. */
  interface Products {
    byte[] quotientOf(List<BigInteger> parts);
  }

  /** No device has this pseudonym, which is too short. */
  private static final byte[] SENDER = {1};

  Sums sums() {
    Column.Packed packed = (Column.Packed) column;
    return switch (column.key().scheme()) {
      case SAHE -> {
        SaheEncryptor cipher =
            new SaheEncryptor(
                senderKey(),
                PackedForms.sahe(packed, keySet),
                newSession(),
                PackedForms.saheContext(contractId));
        yield totals -> totals.stream().map(cipher::encrypt).toList();
      }
      case EC_ELGAMAL -> onCurve(PackedForms.ecElGamal(packed));
      default -> new PaillierEncryptor(PaillierPrivateKey.parse(key).publicKey())::encrypt;
    };
  }

  /** A wire form holds no bounds, so those given here only have to let the division through. */
  Products products() {
    if (column.key().scheme() == Scheme.SMHE) {
      SmheParameters parameters = ProductForms.smhe(keySet);
      SmheEncryptor cipher =
          new SmheEncryptor(
              senderKey(),
              parameters,
              newSession(),
              PackedForms.saheContext(contractId),
              Backend.active());
      return parts ->
          quotient(
              cipher.encrypt(parts),
              bytes -> SmheCiphertext.parse(parameters, bytes, BigInteger.ONE));
    }
    ElGamalPublicKey publicKey = ElGamalPrivateKey.parse(key).publicKey();
    ElGamalEncryptor cipher = new ElGamalEncryptor(publicKey);
    return parts ->
        quotient(
            cipher.encrypt(parts),
            bytes -> ElGamalCiphertext.parse(publicKey, bytes, BigInteger.ONE));
  }

  /**
   * The column's own parameters take only numbers of a reading's size. Wider ones have the same
   * moduli and perhaps one more, whose residue is cut off.
   */
  private Sums onCurve(EcElGamalParameters own) {
    EcElGamalEncryptor cipher =
        new EcElGamalEncryptor(
            EcElGamalPrivateKey.parse(key).publicKey(),
            EcElGamalParameters.of(own.maxSum().bitLength(), 1));
    return totals ->
        cipher.encrypt(totals).stream()
            .map(bytes -> Arrays.copyOf(bytes, own.ciphertextBytes()))
            .toList();
  }

  private SenderKey senderKey() {
    return new MaskKey(keySet, key).forSender(SENDER);
  }

  private static byte[] newSession() {
    return SecretBytes.random(Envelopes.BOOT_BYTES).reveal();
  }

  private static <C extends MultiplicativeCiphertext<C>> byte[] quotient(
      List<byte[]> parts, Function<byte[], C> parser) {
    return parser.apply(parts.get(0)).divide(parser.apply(parts.get(1))).toBytes();
  }
}
