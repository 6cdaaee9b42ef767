package io.secstream.benchmarks.internal.crypto;

import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.crypto.Backend;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Paillier on each back end, against the textbook scheme on BigInteger. */
public final class CryptoBenchmark implements Benchmark {
  private static final int ITERATIONS = 3;
  private static final TimeValue ITERATION_TIME = TimeValue.milliseconds(300);
  private static final TimeValue WARM_UP_TIME = TimeValue.seconds(1);

  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation("paillier_encrypt", "encrypt"),
          new Operation("paillier_add", "add"),
          new Operation("paillier_add_scattered", "addScattered"),
          new Operation("paillier_decrypt", "decrypt"));

  /** A name in the report, and the method of {@link PaillierOperations} behind it. */
  private record Operation(String name, String method) {}

  @Override
  public String name() {
    return "crypto";
  }

  @Override
  public String description() {
    return "Paillier encryption, addition and decryption on each back end, against BigInteger";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Backend active = Backend.active();
    Map<String, Double> ratios = new LinkedHashMap<>();
    List<Figure> figures = new ArrayList<>();
    for (Operation operation : OPERATIONS) {
      Figure baseline =
          measure(operation, PaillierOperations.BASELINE, PaillierOperations.BASELINE, progress);
      figures.add(baseline);
      for (Backend backend : Backend.available()) {
        Figure figure = measure(operation, backend.name(), backend.id(), progress);
        figures.add(figure);
        if (backend == active) {
          ratios.put(operation.name() + "_vs_biginteger", baseline.value() / figure.value());
        }
      }
    }
    return new BenchmarkReport(method(active), ratios, figures);
  }

  private static String method(Backend active) {
    return """
        JMH on one thread, a new JVM for each figure, the median of %d iterations; %d-bit keys, \
        from and to wire bytes. Encryption (fresh randomness, no pool) and decryption go %d at a \
        time; additions go %d at a time into one sum, or scattered over %d, and include reading \
        the sums. Ratios compare the %s back end with the baseline: r^N encryption, \
        multiply-and-reduce addition and CRT decryption on java.math.BigInteger.\
        """
        .formatted(
            ITERATIONS,
            PaillierOperations.MODULUS_BITS,
            Workload.BATCH,
            Workload.ADDITIONS,
            Workload.SCATTERED_SUMS,
            active.id());
  }

  private static Figure measure(
      Operation operation, String contestant, String label, Consumer<String> progress) {
    String name = operation.name() + "_" + label;
    progress.accept("Measuring " + name);
    Options options =
        new OptionsBuilder()
            .include(
                Pattern.quote(PaillierOperations.class.getName() + "." + operation.method()) + "$")
            .param("contestant", contestant)
            .forks(1)
            .warmupIterations(1)
            .warmupTime(WARM_UP_TIME)
            .measurementIterations(ITERATIONS)
            .measurementTime(ITERATION_TIME)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    try {
      Statistics times = new Runner(options).runSingle().getPrimaryResult().getStatistics();
      return new Figure(name, "µs", times.getPercentile(50), times.getMin(), times.getMax());
    } catch (RunnerException e) {
      throw new IllegalStateException("Cannot measure " + name + ": " + e.getMessage(), e);
    }
  }
}
