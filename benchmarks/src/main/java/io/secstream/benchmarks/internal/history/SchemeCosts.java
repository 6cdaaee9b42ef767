package io.secstream.benchmarks.internal.history;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.crypto.evaluate.EcElGamalAdder;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.internal.key.share.AfghEncryptor;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.key.share.CapsuleKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Re-encryption and decryption on one thread, from wire bytes, with every check of the elements.
 */
final class SchemeCosts {
  private static final int BATCH = 20;
  private static final int SEED_BYTES = 32;

  private final Samples samples;
  private final int terms;
  private final int runs;
  private final Random random = new Random(1);
  private final AfghPrivateKey owner = AfghPrivateKey.derive(SecretBytes.random(SEED_BYTES));
  private final AfghPrivateKey recipient = AfghPrivateKey.derive(SecretBytes.random(SEED_BYTES));
  private final ShareToken token = owner.shareWith(recipient.publicKey());

  SchemeCosts(Samples samples, int terms, int runs) {
    this.samples = samples;
    this.terms = terms;
    this.runs = runs;
  }

  void measure() {
    CapsuleKey capsule = CapsuleKey.random(owner.publicKey());
    reencrypt("row", capsule.capsule(), shared -> recipient.open(shared).equals(capsule.secret()));
    for (int bits : List.of(Integer.SIZE, Long.SIZE)) {
      List<BigInteger> numbers =
          Stream.generate(() -> new BigInteger(bits, random)).limit(terms).toList();
      BigInteger first = numbers.get(0);
      reencrypt(
          bits + "_bit",
          new AfghEncryptor(owner.publicKey(), new SumRange(bits, 1)).encrypt(first),
          shared -> recipient.decrypt(shared, 1).equals(first));
      decryptAfgh(bits, numbers);
      decryptEcElGamal(bits, numbers);
    }
  }

  private void reencrypt(String what, AfghCiphertext stored, Predicate<SharedCiphertext> opens) {
    byte[] bytes = stored.toBytes();
    String series = "reencryptions_" + what;
    time(
            series,
            () ->
                token
                    .share(AfghCiphertext.parse(owner.publicKey(), stored.range(), bytes))
                    .toBytes(),
            shared -> opens.test(SharedCiphertext.parse(stored.range(), shared)))
        .forEach(millis -> samples.add(series, "a second", 1e3 / millis));
  }

  private void decryptAfgh(int bits, List<BigInteger> numbers) {
    SumRange range = new SumRange(bits, terms);
    AfghCiphertext sum =
        numbers.stream()
            .map(new AfghEncryptor(owner.publicKey(), range)::encrypt)
            .reduce(AfghCiphertext::plus)
            .orElseThrow();
    byte[] own = sum.toBytes();
    byte[] shared = token.share(sum).toBytes();
    decrypt(
        "afgh_owner",
        bits,
        numbers,
        () -> owner.decrypt(AfghCiphertext.parse(owner.publicKey(), range, own), terms));
    decrypt(
        "afgh_recipient",
        bits,
        numbers,
        () -> recipient.decrypt(SharedCiphertext.parse(range, shared), terms));
  }

  private void decryptEcElGamal(int bits, List<BigInteger> numbers) {
    EcElGamalPrivateKey key = EcElGamalPrivateKey.derive(SecretBytes.random(SEED_BYTES));
    EcElGamalParameters parameters = EcElGamalParameters.of(bits, terms);
    EcElGamalAdder.Sum sum = new EcElGamalAdder(key.publicKey(), parameters).newSum();
    new EcElGamalEncryptor(key.publicKey(), parameters)
        .encrypt(numbers)
        .forEach(term -> sum.add(term, 0));
    byte[] bytes = sum.read();
    EcElGamalDecryptor decryptor = new EcElGamalDecryptor(key, parameters);
    decrypt("ec_elgamal", bits, numbers, () -> decryptor.decrypt(bytes, terms));
  }

  private void decrypt(
      String scheme, int bits, List<BigInteger> numbers, Supplier<BigInteger> decryption) {
    String series = "decrypt_%d_bit_sum_%s".formatted(bits, scheme);
    BigInteger total = numbers.stream().reduce(BigInteger.ZERO, BigInteger::add);
    time(series, decryption, total::equals).forEach(millis -> samples.add(series, "ms", millis));
  }

  /** The milliseconds of one operation in each run, after as many runs to warm up. */
  private <T> List<Double> time(String series, Supplier<T> operation, Predicate<T> right) {
    List<Double> times = new ArrayList<>();
    for (int run = 0; run < 2 * runs; run++) {
      Laps laps = new Laps();
      List<T> answers = Stream.generate(operation).limit(BATCH).toList();
      times.add(laps.millis() / BATCH);
      if (!right.test(answers.get(BATCH - 1))) {
        throw new RunFailedException("the benchmark got a wrong answer in " + series);
      }
    }
    return times.subList(runs, 2 * runs);
  }
}
