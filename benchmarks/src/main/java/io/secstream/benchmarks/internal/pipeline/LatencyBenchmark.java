package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The time from a window's watermark to its last result, under a steady load. */
public final class LatencyBenchmark implements Benchmark {
  private static final int WINDOWS = 15;
  private static final Duration PER_WINDOW = Duration.ofSeconds(1);

  private final MeterLoad load;
  private final int windows;
  private final Duration perWindow;

  public LatencyBenchmark() {
    this(new MeterLoad(MeterLoad.MICROGRID_METERS, Duration.ofSeconds(1)), WINDOWS, PER_WINDOW);
  }

  LatencyBenchmark(MeterLoad load, int windows, Duration perWindow) {
    this.load = load;
    this.windows = windows;
    this.perWindow = perWindow;
  }

  @Override
  public String name() {
    return "latency";
  }

  @Override
  public String description() {
    return "From a window's watermark to its last result, against plaintext Storm";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Samples samples = new Samples();
    Map<String, Double> ratios = new LinkedHashMap<>();
    try (Arena arena = new Arena(OrdinaryTopology.Aim.LATENCY)) {
      for (MeterQuery query : List.of(MeterQuery.Q2, MeterQuery.Q4)) {
        String stem = query.label() + "_";
        for (Contestant contestant : Contestant.MAIN) {
          String name = stem + contestant.label();
          progress.accept("Measuring " + name);
          arena
              .trial(contestant, query, load, trial -> trial.delays(2 * windows, perWindow))
              .stream()
              .skip(windows)
              .forEach(delay -> samples.add(name, "ms", delay.toNanos() / 1e6));
        }
        ratios.put(
            stem + "latency_vs_storm",
            samples.median(stem + Contestant.PAILLIER.label())
                / samples.median(stem + Contestant.STORM.label()));
      }
    }
    return new BenchmarkReport(method(), ratios, samples.figures());
  }

  private String method() {
    return """
        Q2 and Q4 of the throughput benchmark, fed a window of %d readings evenly over %d ms. \
        The clock runs from handing the window's watermark to the Kafka producer until its last \
        result has been read back and checked; the next window begins then. The median of %d \
        windows, after as many to warm up. Ratios are Paillier's time over Storm's: less is better.\
        """
        .formatted(load.meters() * Trial.SHORT_ROUND_TICKS, perWindow.toMillis(), windows);
  }
}
