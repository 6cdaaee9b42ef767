package io.secstream.cli.internal.sizing;

import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Scheme;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;

/**
 * Microseconds of one core for a ciphertext: in the cloud's arithmetic, to decrypt, and to encrypt.
 */
public record Costs(double compute, double decrypt, double encrypt) {
  private static final int BATCH = 32;
  private static final int ADDS_PER_CIPHERTEXT = 64;
  private static final int ROUNDS = 3;

  /**
   * Paillier's depend most on the processor, and so are measured here, which takes a second or two.
   */
  public static Costs of(Scheme scheme) {
    return scheme.isPaillier() ? measure(scheme) : published(scheme);
  }

  /** As in docs/benchmarks.md. */
  static Costs published(Scheme scheme) {
    return switch (scheme) {
      case PAILLIER -> new Costs(5.82, 2680, 823);
      case PAILLIER_3072 -> new Costs(10.9, 7740, 3250);
      case PAILLIER_SUBGROUP -> new Costs(5.08, 702, 432);
      case SAHE -> new Costs(0.0368, 0.802, 0.736);
      case EC_ELGAMAL -> new Costs(92.8, 1090, 599);
      case ELGAMAL -> new Costs(91.9, 957, 431);
      case SMHE -> new Costs(20.4, 322, 127);
      case DET -> new Costs(0, 0.544, 0.716);
      case RANDOM -> new Costs(0, 0.380, 0.593);
      case ORE -> new Costs(0.0621, 8.08, 4.31);
      case SEARCH -> new Costs(3.63, 14.6, 17.8);
      case PANE, PLAIN -> new Costs(0, 0, 0);
    };
  }

  /** The best of a few rounds, since the first run cold and other work only ever adds time. */
  private static Costs measure(Scheme scheme) {
    // The key protects nothing.
    SecretBytes seed = SecretBytes.copyOf(new byte[32]);
    PaillierPrivateKey key =
        scheme == Scheme.PAILLIER_SUBGROUP
            ? PaillierPrivateKey.deriveSubgroup(seed, scheme.paillierBits())
            : PaillierPrivateKey.derive(seed, scheme.paillierBits());
    PaillierEncryptor encryptor = new PaillierEncryptor(key.publicKey());
    PaillierAdder adder = new PaillierAdder(key.publicKey());
    PaillierDecryptor decryptor = new PaillierDecryptor(key);
    List<BigInteger> values = Collections.nCopies(BATCH, BigInteger.ONE);
    List<byte[]> ciphertexts = encryptor.encrypt(values);
    Runnable add =
        () -> {
          PaillierAdder.Sum sum = adder.newSum();
          for (int i = 0; i < BATCH * ADDS_PER_CIPHERTEXT; i++) {
            sum.add(ciphertexts.get(i % BATCH), 0);
          }
          sum.read();
        };
    return new Costs(
        leastMicros(add) / (BATCH * ADDS_PER_CIPHERTEXT),
        leastMicros(() -> decryptor.decrypt(ciphertexts)) / BATCH,
        leastMicros(() -> encryptor.encrypt(values)) / BATCH);
  }

  private static double leastMicros(Runnable work) {
    long least = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      work.run();
      least = Math.min(least, System.nanoTime() - start);
    }
    return least / 1e3;
  }
}
