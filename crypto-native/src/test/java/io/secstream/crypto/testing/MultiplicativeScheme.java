package io.secstream.crypto.testing;

import io.secstream.crypto.Backend;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.key.ElGamalDecryptor;
import io.secstream.crypto.key.ElGamalEncryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SmheDecryptor;
import io.secstream.crypto.key.SmheEncryptor;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * ElGamal or SMHE under one key, behind one face.
 *
 * @param <C> the scheme's ciphertext class
 */
public record MultiplicativeScheme<C extends MultiplicativeCiphertext<C>>(
    String name,
    int plaintextBits,
    Function<List<BigInteger>, List<byte[]>> encryptor,
    Parser<C> parser,
    Function<C, Fraction> decryptor,
    Supplier<MultiplicativeScheme<C>> underAnotherKey) {

  /** The scheme's parse method. */
  public interface Parser<C> {
    C parse(byte[] bytes, BigInteger numeratorBound, BigInteger denominatorBound);
  }

  /** Both schemes on every available back end. */
  public static List<MultiplicativeScheme<?>> all() {
    return Backend.available().stream().flatMap(backend -> on(backend).stream()).toList();
  }

  /** Both schemes on the fastest back end, for rules in which the back end has no part. */
  public static List<MultiplicativeScheme<?>> both() {
    return on(Backend.available().get(0));
  }

  /** Made anew for each test, so that SMHE's ids do not depend on the order of the tests. */
  private static List<MultiplicativeScheme<?>> on(Backend backend) {
    return List.of(elGamal(TestKeys.SEED, 2048, backend), smhe(TestKeys.SEED, 2048, backend));
  }

  public static MultiplicativeScheme<ElGamalCiphertext> elGamal(
      SecretBytes seed, int bits, Backend backend) {
    ElGamalPrivateKey key = ElGamalPrivateKey.derive(seed, bits);
    return new MultiplicativeScheme<>(
        key.publicKey() + " on " + backend.id(),
        key.publicKey().plaintextBits(),
        new ElGamalEncryptor(key.publicKey(), backend)::encrypt,
        (bytes, above, below) -> ElGamalCiphertext.parse(key.publicKey(), bytes, above, below),
        new ElGamalDecryptor(key, backend)::decrypt,
        () -> elGamal(seed.derive(32), bits, backend));
  }

  public static MultiplicativeScheme<SmheCiphertext> smhe(
      SecretBytes seed, int bits, Backend backend) {
    MaskKey key = MaskKey.derive(seed);
    SmheParameters parameters = SmheParameters.of(key.id(), bits);
    byte[] context = {7};
    return new MultiplicativeScheme<>(
        parameters + " on " + backend.id(),
        parameters.plaintextBits(),
        new SmheEncryptor(
                key.forSender(new byte[] {1}), parameters, new byte[] {2}, context, backend)
            ::encrypt,
        (bytes, above, below) -> SmheCiphertext.parse(parameters, bytes, above, below),
        new SmheDecryptor(key, parameters, context, backend)::decrypt,
        () -> smhe(seed.derive(32), bits, backend));
  }

  public byte[] bytesOf(BigInteger value) {
    return encryptor.apply(List.of(value)).get(0);
  }

  public C parse(byte[] bytes, BigInteger bound) {
    return parser.parse(bytes, bound, BigInteger.ONE);
  }

  /** With its own magnitude as the bound, the tightest there is. */
  public C encrypt(BigInteger value) {
    return parse(bytesOf(value), value.abs());
  }

  public C encrypt(long value) {
    return encrypt(BigInteger.valueOf(value));
  }

  public C overTheWire(C ciphertext) {
    return parser.parse(
        ciphertext.toBytes(), ciphertext.numeratorBound(), ciphertext.denominatorBound());
  }

  public Fraction decrypt(C ciphertext) {
    return decryptor.apply(ciphertext);
  }

  @Override
  public String toString() {
    return name.replaceFirst(":\\w+", "");
  }
}
