package io.secstream.benchmarks.internal.crypto;

import static io.secstream.benchmarks.internal.crypto.Inputs.INTS;
import static io.secstream.benchmarks.internal.crypto.Inputs.SEED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.evaluate.OreCiphertext;
import io.secstream.crypto.evaluate.SearchCiphertext;
import io.secstream.crypto.evaluate.SearchToken;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.DeterministicCache;
import io.secstream.crypto.key.Ff1Integers;
import io.secstream.crypto.key.Ff1Text;
import io.secstream.crypto.key.Ope;
import io.secstream.crypto.key.Ore;
import io.secstream.crypto.key.Swp;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The schemes that carry, compare and search, and a bare AES call to measure SAHE by. */
final class SymmetricContests {
  static final int CARRIED_BYTES = 16;
  static final int DIGITS = 10;
  static final int TOKENS = 8;
  static final int TOKEN_BYTES = 15;

  private static final int BLOCK_BYTES = 16;
  private static final byte[] EMPTY = {};

  private SymmetricContests() {}

  /** The cipher is ready and nothing is allocated, so this is the call at its cheapest. */
  static Contest aesCall(int batch) {
    byte[] input = new byte[batch * BLOCK_BYTES];
    byte[] output = new byte[input.length];
    new Random(1).nextBytes(input);
    Cipher aes = readyAes();
    Supplier<byte[]> calls =
        () -> {
          try {
            for (int at = 0; at < input.length; at += BLOCK_BYTES) {
              aes.doFinal(input, at, BLOCK_BYTES, output, at);
            }
            return output;
          } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES failed on a whole block", e);
          }
        };
    return new Contest(BLOCK_BYTES).with("call", batch, calls);
  }

  static Contest aesSiv(int batch) {
    AesSiv siv = new AesSiv(SEED.derive(AesSiv.KEY_BYTES));
    return Contest.roundTrip(
        carried(batch),
        plain -> siv.encrypt(plain, EMPTY),
        bytes -> siv.decrypt(bytes, EMPTY),
        bytes -> bytes.length);
  }

  static Contest aesGcm(int batch) {
    AesGcm gcm = new AesGcm(SEED);
    return Contest.roundTrip(
        carried(batch),
        plain -> gcm.seal(plain, EMPTY),
        bytes -> gcm.open(bytes, EMPTY),
        bytes -> bytes.length);
  }

  static Contest ff1Text(int batch) {
    Ff1Text ff1 = new Ff1Text(SEED, "0123456789");
    List<String> texts =
        Inputs.ints(batch).stream()
            .map(BigInteger::abs)
            .map(BigInteger::toString)
            .map(digits -> "0".repeat(DIGITS - digits.length()) + digits)
            .toList();
    return Contest.roundTrip(
        texts,
        text -> ff1.encrypt(text, EMPTY).getBytes(UTF_8),
        bytes -> ff1.decrypt(new String(bytes, UTF_8), EMPTY),
        bytes -> bytes.length);
  }

  static Contest ff1Integers(int batch) {
    Ff1Integers ff1 = new Ff1Integers(SEED, INTS);
    return Contest.roundTrip(
        Inputs.ints(batch),
        number ->
            ByteBuffer.allocate(Integer.BYTES)
                .putInt(ff1.encrypt(number, EMPTY).intValueExact())
                .array(),
        bytes -> ff1.decrypt(new BigInteger(bytes), EMPTY),
        bytes -> bytes.length);
  }

  static Contest ore(int batch) {
    Ore ore = new Ore(SEED, INTS);
    List<BigInteger> numbers = Inputs.ints(batch);
    List<byte[]> ciphertexts = numbers.stream().map(ore::encrypt).toList();
    byte[] zero = ore.encrypt(BigInteger.ZERO);
    Function<byte[], Integer> compare =
        bytes -> OreCiphertext.parse(bytes).compareTo(OreCiphertext.parse(zero));
    Contest.require(
        "compare",
        ciphertexts.stream()
            .map(compare)
            .toList()
            .equals(numbers.stream().map(BigInteger::signum).toList()));
    return Contest.roundTrip(numbers, ore::encrypt, ore::decrypt, bytes -> bytes.length)
        .each("compare", ciphertexts, compare);
  }

  static Contest ope(int batch) {
    Ope ope = new Ope(SEED, INTS);
    return Contest.roundTrip(Inputs.ints(batch), ope::encrypt, ope::decrypt, bytes -> bytes.length);
  }

  /** Every value is a hit. */
  static Contest cachedOpe(int batch) {
    Ope ope = new Ope(SEED, INTS);
    DeterministicCache<BigInteger, byte[]> cache =
        new DeterministicCache<>(batch, ope::encrypt, ope::decrypt);
    return Contest.roundTrip(
        Inputs.ints(batch), cache::encrypt, cache::decrypt, bytes -> bytes.length);
  }

  /** The search is for a token that no text holds, so every block is tried. */
  static Contest swp(SearchConstruction construction, int batch) {
    Swp swp = new Swp(SEED, construction, TOKEN_BYTES);
    Random random = new Random(1);
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(TOKENS)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(" ")))
            .limit(batch)
            .toList();
    List<byte[]> ciphertexts = texts.stream().map(swp::encrypt).toList();
    SearchToken absent = swp.searchToken("absent");
    SearchToken present = swp.searchToken(texts.get(0).substring(0, texts.get(0).indexOf(' ')));
    SearchCiphertext first = SearchCiphertext.parse(ciphertexts.get(0));
    Contest.require("search", first.contains(present) && !first.contains(absent));
    // Some constructions shuffle the tokens.
    Contest.require(
        "decrypt",
        Set.copyOf(swp.decrypt(ciphertexts.get(0)))
            .equals(Set.of(texts.get(0).split(" ", TOKENS))));
    return new Contest(ciphertexts.get(0).length)
        .each("encrypt", texts, swp::encrypt)
        .each("search", ciphertexts, bytes -> SearchCiphertext.parse(bytes).contains(absent))
        .each("decrypt", ciphertexts, swp::decrypt);
  }

  private static List<byte[]> carried(int batch) {
    return Inputs.ints(batch).stream()
        .map(number -> FixedWidth.encode(number.abs(), CARRIED_BYTES))
        .toList();
  }

  private static Cipher readyAes() {
    try {
      Cipher aes = Cipher.getInstance("AES/ECB/NoPadding");
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(SEED.reveal(), "AES"));
      return aes;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java platform cannot run AES-256", e);
    }
  }
}
