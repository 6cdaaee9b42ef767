package io.secstream.benchmarks.internal.crypto;

import static io.secstream.benchmarks.internal.crypto.Inputs.KEY_BITS;
import static io.secstream.benchmarks.internal.crypto.Inputs.SEED;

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

/** ElGamal and SMHE. */
final class MultiplicativeContests {
  private static final BigInteger BOUND = BigInteger.ONE.shiftLeft(Integer.SIZE - 1);

  private MultiplicativeContests() {}

  static Contest elGamal(Backend backend, int batch) {
    ElGamalPrivateKey key = ElGamalPrivateKey.derive(SEED, KEY_BITS);
    return contestOf(
        backend,
        batch,
        new ElGamalEncryptor(key.publicKey(), backend)::encrypt,
        bytes -> ElGamalCiphertext.parse(key.publicKey(), bytes, BOUND),
        new ElGamalDecryptor(key, backend)::decrypt);
  }

  static Contest smhe(Backend backend, int batch) {
    MaskKey key = MaskKey.derive(SEED);
    SmheParameters parameters = SmheParameters.of(key.id(), KEY_BITS);
    byte[] session = SecretBytes.random(16).reveal();
    byte[] context = {};
    return contestOf(
        backend,
        batch,
        new SmheEncryptor(key.forSender(new byte[16]), parameters, session, context, backend)
            ::encrypt,
        bytes -> SmheCiphertext.parse(parameters, bytes, BOUND),
        new SmheDecryptor(key, parameters, context, backend)::decrypt);
  }

  private static <C extends MultiplicativeCiphertext<C>> Contest contestOf(
      Backend backend,
      int batch,
      Function<List<BigInteger>, List<byte[]>> encrypt,
      Function<byte[], C> parse,
      Function<C, Fraction> decrypt) {
    List<BigInteger> numbers = Inputs.ints(batch);
    List<byte[]> ciphertexts = encrypt.apply(numbers);
    Function<byte[], C> multiply =
        bytes -> parse.apply(bytes).multiply(parse.apply(ciphertexts.get(0)));
    Fraction product = decrypt.apply(multiply.apply(ciphertexts.get(batch - 1)));
    Contest.require(
        "multiply",
        product.equals(
            new Fraction(numbers.get(0).multiply(numbers.get(batch - 1)), BigInteger.ONE)));
    Contest contest =
        new Contest(ciphertexts.get(0).length).with("encrypt", batch, () -> encrypt.apply(numbers));
    // Ciphertexts multiply on BigInteger whatever the back end.
    if (backend == Backend.BIG_INTEGER) {
      contest.each("multiply", ciphertexts, multiply.andThen(C::toBytes));
    }
    return contest.each("decrypt", ciphertexts, parse.andThen(decrypt));
  }
}
