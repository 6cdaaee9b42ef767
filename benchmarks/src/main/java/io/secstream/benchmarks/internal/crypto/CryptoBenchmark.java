package io.secstream.benchmarks.internal.crypto;

import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.crypto.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Every scheme on every back end, against the textbook Paillier, HEU and a bare AES call. */
public final class CryptoBenchmark implements Benchmark {
  private final int batch;
  private final Stopwatch stopwatch;
  private final Heu heu;

  public CryptoBenchmark() {
    this(256, new Stopwatch(Duration.ofMillis(200), true), new Heu(System.getenv()));
  }

  CryptoBenchmark(int batch, Stopwatch stopwatch, Heu heu) {
    this.batch = batch;
    this.stopwatch = stopwatch;
    this.heu = heu;
  }

  @Override
  public String name() {
    return "crypto";
  }

  @Override
  public String description() {
    return "Every scheme on every back end, against BigInteger and, if it is installed, HEU";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Backend active = Backend.active();
    List<Ratio> ratios = Ratio.all(active);
    progress.accept("Measuring HEU, if it is installed");
    List<Heu.Best> peer = heu.measure(batch);
    List<Figure> figures = new ArrayList<>(peer.stream().map(Heu.Best::figure).toList());
    for (Scheme scheme : Scheme.values()) {
      int bytes = 0;
      for (Backend backend : scheme.backends()) {
        TimedBatch.Entry entry = new TimedBatch.Entry(scheme, backend, batch);
        Contest contest = entry.contest();
        bytes = contest.ciphertextBytes();
        for (Contest.Operation operation : contest.operations()) {
          String name = scheme.figureName(operation.name(), backend);
          progress.accept("Measuring " + name);
          figures.add(
              ratios.stream().anyMatch(ratio -> ratio.uses(name))
                  ? stopwatch.carefully(entry, operation)
                  : stopwatch.quickly(entry, operation));
        }
      }
      figures.add(new Figure(scheme.id() + "_size", "bytes", bytes, bytes, bytes));
    }
    return new BenchmarkReport(
        method(active) + "\n" + accountOf(peer), Ratio.values(ratios, figures), figures);
  }

  private String method(Backend active) {
    return """
        JMH on one thread, for each value of a batch of %d, from and to wire bytes, with fresh \
        randomness and empty pools. A figure behind a ratio is the median of %d iterations in a \
        new JVM. The others share one JVM and are the median of %d, or a single batch if it \
        takes over a second.
        Keys have %d bits unless named otherwise. Paillier holds 64-bit values, and adds %d at a \
        time into one sum, or scattered over %d, reading the sums included; packing puts %d \
        ciphertexts into slots of %d bits. The other numbers have 32 bits. SAHE's encrypt, add \
        and size are of bare values in one unbroken run; encrypt_singly and decrypt are of whole \
        ciphertexts. EC-ElGamal is sized for %d terms and decrypts fresh ciphertexts. ElGamal \
        and SMHE multiply pairs, always on BigInteger; packed, a ciphertext holds two values, and \
        times are for each. AES-SIV and AES-GCM hold %d bytes, FF1 text %d digits, and SWP \
        %d tokens of up to %d bytes. The cache always hits.
        Paillier's ratios are for the %s back end. The baseline is r^N encryption, \
        multiply-and-reduce addition and CRT decryption on java.math.BigInteger. The AES call is \
        doFinal of one block on a ready AES-256 cipher, into an existing array.\
        """
        .formatted(
            batch,
            Stopwatch.RATIO_ITERATIONS,
            Stopwatch.ITERATIONS,
            Inputs.KEY_BITS,
            Workload.additions(batch),
            Workload.SCATTERED_SUMS,
            AdditiveContests.SLOTS,
            AdditiveContests.SLOT_BITS,
            AdditiveContests.EC_TERMS,
            SymmetricContests.CARRIED_BYTES,
            SymmetricContests.DIGITS,
            SymmetricContests.TOKENS,
            SymmetricContests.TOKEN_BYTES,
            active.id());
  }

  private static String accountOf(List<Heu.Best> peer) {
    if (peer.isEmpty()) {
      return "HEU was not measured, so its ratios are absent: install sf-heu for python3, or set "
          + Heu.VARIABLE
          + " to a Python that has it.";
    }
    return """
        HEU %s ran the same batches on one thread through its numpy interface, without reading or \
        writing wire bytes, with its fastest 2048-bit Paillier for each operation: %s.\
        """
        .formatted(
            peer.get(0).version(),
            peer.stream()
                .map(best -> best.variant() + " to " + best.operation())
                .collect(Collectors.joining(", ")));
  }
}
