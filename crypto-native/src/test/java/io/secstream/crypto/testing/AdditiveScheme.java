package io.secstream.crypto.testing;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.AdditiveCiphertext;
import io.secstream.crypto.evaluate.EcElGamalCiphertext;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.evaluate.PaillierCiphertext;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.evaluate.SaheCiphertext;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheDecryptor;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One key of an additive scheme on one back end, for numbers of up to {@link #BITS} bits.
 *
 * @param otherKey the same scheme under a different key
 */
public record AdditiveScheme<C extends AdditiveCiphertext<C>>(
    String name,
    Function<BigInteger, byte[]> encryption,
    BiFunction<byte[], BigInteger, C> parser,
    Function<C, BigInteger> decryption,
    Supplier<AdditiveScheme<C>> otherKey) {
  public static final int BITS = 70;
  private static final int TERMS = 1 << 20;

  /** SAHE and EC-ElGamal do not use the kernel, so they run once. */
  public static Stream<AdditiveScheme<?>> all() {
    List<AdditiveScheme<?>> schemes = new ArrayList<>(List.of(sahe(0), ecElGamal(0)));
    PaillierPrivateKey subgroup = PaillierPrivateKey.deriveSubgroup(TestKeys.SEED, 2048);
    for (Backend backend : Backend.available()) {
      schemes.add(paillier("paillier-512", TestKeys.ofBits(512), backend));
      schemes.add(paillier("paillier-2048", TestKeys.ofBits(2048), backend));
      schemes.add(paillier("paillier-3072", TestKeys.ofBits(3072), backend));
      schemes.add(paillier("paillier-subgroup", subgroup, backend));
    }
    return schemes.stream();
  }

  /** A ciphertext whose bound is the number's own magnitude. */
  public C encrypt(BigInteger number) {
    return parser.apply(encryption.apply(number), number.abs());
  }

  public C encrypt(long number) {
    return encrypt(BigInteger.valueOf(number));
  }

  /** Decrypts after a trip over the wire. */
  public BigInteger decrypt(C ciphertext) {
    return decryption.apply(parser.apply(ciphertext.toBytes(), ciphertext.bound()));
  }

  @Override
  public String toString() {
    return name;
  }

  private static AdditiveScheme<PaillierCiphertext> paillier(
      String name, PaillierPrivateKey key, Backend backend) {
    PaillierPublicKey loaded = PaillierPublicKey.parse(key.publicKey().toBytes());
    PaillierEncryptor encryptor = new PaillierEncryptor(loaded, backend);
    return new AdditiveScheme<>(
        name + " on " + backend.id(),
        encryptor::encrypt,
        (bytes, bound) -> PaillierCiphertext.parse(loaded, bytes, bound, backend),
        new PaillierDecryptor(PaillierPrivateKey.parse(key.toBytes()), backend)::decrypt,
        () -> paillier(name, TestKeys.numbered(1), backend));
  }

  private static AdditiveScheme<SaheCiphertext> sahe(int number) {
    MaskKey key = MaskKey.derive(seed(number));
    SaheParameters parameters = SaheParameters.of(key.id(), BITS + 20);
    SaheEncryptor encryptor = new SaheEncryptor(key.forSender(new byte[1]), parameters);
    return new AdditiveScheme<>(
        "sahe",
        encryptor::encrypt,
        (bytes, bound) -> SaheCiphertext.parse(parameters, bytes, bound),
        new SaheDecryptor(key, parameters)::decrypt,
        () -> sahe(number + 1));
  }

  private static AdditiveScheme<EcElGamalCiphertext> ecElGamal(int number) {
    EcElGamalPrivateKey key = EcElGamalPrivateKey.derive(seed(number));
    EcElGamalPublicKey loaded = EcElGamalPublicKey.parse(key.publicKey().toBytes());
    EcElGamalParameters parameters = EcElGamalParameters.of(BITS, TERMS);
    EcElGamalEncryptor encryptor = new EcElGamalEncryptor(loaded, parameters);
    return new AdditiveScheme<>(
        "ec-elgamal",
        encryptor::encrypt,
        (bytes, bound) -> EcElGamalCiphertext.parse(loaded, parameters, bytes, bound),
        new EcElGamalDecryptor(EcElGamalPrivateKey.parse(key.toBytes()), parameters)::decrypt,
        () -> ecElGamal(number + 1));
  }

  private static SecretBytes seed(int number) {
    return TestKeys.SEED.derive(32, new byte[] {(byte) number});
  }
}
