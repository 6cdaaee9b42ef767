package io.secstream.benchmarks.internal.crypto;

import static io.secstream.benchmarks.internal.crypto.Inputs.KEY_BITS;
import static io.secstream.benchmarks.internal.crypto.Inputs.SEED;

import io.secstream.crypto.Backend;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.crypto.evaluate.MultiplicativePacking;
import io.secstream.crypto.evaluate.MultiplicativePacking.Packed;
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
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * ElGamal or SMHE under one key, on one back end.
 *
 * @param parse reads a ciphertext, given its bound
 */
record MultiplicativeContests<C extends MultiplicativeCiphertext<C>>(
    Backend backend,
    int plaintextBits,
    Function<List<BigInteger>, List<byte[]>> encrypt,
    BiFunction<byte[], BigInteger, C> parse,
    Function<C, Fraction> decrypt) {
  private static final BigInteger BOUND = BigInteger.ONE.shiftLeft(Integer.SIZE - 1);
  private static final int FACTORS = 2;

  static MultiplicativeContests<ElGamalCiphertext> elGamal(Backend backend) {
    ElGamalPrivateKey key = ElGamalPrivateKey.derive(SEED, KEY_BITS);
    return new MultiplicativeContests<>(
        backend,
        key.publicKey().plaintextBits(),
        new ElGamalEncryptor(key.publicKey(), backend)::encrypt,
        (bytes, bound) -> ElGamalCiphertext.parse(key.publicKey(), bytes, bound),
        new ElGamalDecryptor(key, backend)::decrypt);
  }

  static MultiplicativeContests<SmheCiphertext> smhe(Backend backend) {
    MaskKey key = MaskKey.derive(SEED);
    SmheParameters parameters = SmheParameters.of(key.id(), KEY_BITS);
    byte[] session = SecretBytes.random(16).reveal();
    byte[] context = {};
    return new MultiplicativeContests<>(
        backend,
        parameters.plaintextBits(),
        new SmheEncryptor(key.forSender(new byte[16]), parameters, session, context, backend)
            ::encrypt,
        (bytes, bound) -> SmheCiphertext.parse(parameters, bytes, bound),
        new SmheDecryptor(key, parameters, context, backend)::decrypt);
  }

  /** One number in each ciphertext. */
  Contest unpacked(int batch) {
    List<BigInteger> numbers = Inputs.ints(batch);
    List<byte[]> ciphertexts = encrypt.apply(numbers);
    Function<byte[], C> read = bytes -> parse.apply(bytes, BOUND);
    Function<byte[], C> multiply =
        bytes -> read.apply(bytes).multiply(read.apply(ciphertexts.get(0)));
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
    return contest.each("decrypt", ciphertexts, read.andThen(decrypt));
  }

  /** Two numbers in each ciphertext, timed for each number. */
  Contest packed(int batch) {
    MultiplicativePacking packing = MultiplicativePacking.of(Integer.SIZE, FACTORS, plaintextBits);
    List<BigInteger> numbers = Inputs.ints(2 * batch).stream().map(BigInteger::abs).toList();
    Supplier<List<byte[]>> pack =
        () ->
            encrypt.apply(
                IntStream.range(0, batch)
                    .mapToObj(i -> packing.pack(numbers.get(2 * i), numbers.get(2 * i + 1)))
                    .toList());
    List<byte[]> ciphertexts = pack.get();
    Function<byte[], Packed<C>> read = bytes -> packing.parse(bytes, parse);
    Function<byte[], byte[]> multiply =
        bytes -> read.apply(bytes).multiply(read.apply(ciphertexts.get(0))).toBytes();
    Function<byte[], List<BigInteger>> unpack = bytes -> read.apply(bytes).unpack(decrypt);
    List<BigInteger> last = numbers.subList(numbers.size() - 2, numbers.size());
    Contest.require("decrypt", unpack.apply(ciphertexts.get(batch - 1)).equals(last));
    Contest.require(
        "multiply",
        unpack
            .apply(multiply.apply(ciphertexts.get(batch - 1)))
            .equals(
                List.of(
                    last.get(0).multiply(numbers.get(0)), last.get(1).multiply(numbers.get(1)))));
    return new Contest(ciphertexts.get(0).length)
        .with("encrypt", numbers.size(), pack)
        .with("multiply", numbers.size(), () -> ciphertexts.stream().map(multiply).toList())
        .with("decrypt", numbers.size(), () -> ciphertexts.stream().map(unpack).toList());
  }
}
