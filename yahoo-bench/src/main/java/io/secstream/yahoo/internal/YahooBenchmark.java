package io.secstream.yahoo.internal;

import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.yahoo.internal.storm.Tuning;
import io.secstream.yahoo.internal.workload.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The Yahoo Streaming Benchmark: views of ads, counted by campaign and window into Redis. */
public final class YahooBenchmark implements Benchmark {
  /**
   * How much is measured.
   *
   * @param loads in events a second, rising
   * @param windowsPerLoad in each of the latency's runs
   */
  record Size(
      Duration window,
      int backlogEvents,
      int rateRuns,
      List<Integer> loads,
      int windowsPerLoad,
      int latencyRuns) {}

  private static final Size FULL =
      new Size(Duration.ofSeconds(10), 3_000_000, 3, List.of(25_000, 50_000, 100_000), 2, 2);

  private final Size size;

  public YahooBenchmark() {
    this(FULL);
  }

  YahooBenchmark(Size size) {
    this.size = size;
  }

  @Override
  public String name() {
    return "yahoo";
  }

  @Override
  public String description() {
    return "The Yahoo Streaming Benchmark on ciphertexts, against an ordinary plaintext Storm topology";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Scorecard scores = new Scorecard();
    try (Testbed testbed = new Testbed()) {
      Arena arena = new Arena(testbed, size.window());
      int events = size.backlogEvents();
      inTurn(
          arena, Tuning.RATE, progress, "Warming up", (contestant, trial) -> trial.workOff(events));
      for (int run = 1; run <= size.rateRuns(); run++) {
        inTurn(
            arena,
            Tuning.RATE,
            progress,
            "Rate, run %d of %d".formatted(run, size.rateRuns()),
            (contestant, trial) -> scores.add(contestant, trial.workOff(events)));
      }
      for (int run = 1; run <= size.latencyRuns(); run++) {
        inTurn(
            arena,
            Tuning.LATENCY,
            progress,
            "Latency, run %d of %d".formatted(run, size.latencyRuns()),
            (contestant, trial) ->
                trial
                    .play(size.loads(), size.windowsPerLoad())
                    .forEach(step -> scores.add(contestant, step)));
      }
    }
    return scores.report(method());
  }

  private static void inTurn(
      Arena arena,
      Tuning tuning,
      Consumer<String> progress,
      String stage,
      BiConsumer<Contestant, Trial> measure) {
    for (Contestant contestant : Contestant.values()) {
      progress.accept(stage + ": " + contestant.label());
      arena.trial(contestant, tuning, trial -> measure.accept(contestant, trial));
      arena.testbed().deleteTopics();
    }
  }

  private String method() {
    return """
        Embedded Kafka and Storm in one JVM with the generator, and two Redis servers; %d partitions; \
        100 campaigns of 10 ads, windows of %d s, one event to a Kafka record. All write changed windows \
        once a second, and every count is checked in every run. "storm" is the stock KafkaSpout with JSON and acking; \
        "plain" is our plan with encryption off. Storm reads all seven fields, and our devices send only those \
        that the query uses, in binary. Events are encrypted beforehand, and reused under new sequence numbers. \
        A rate is the median of %d warm runs, taken in turn, on a backlog of %d events; Storm is let off half a second \
        of waiting for its last write. A latency runs from a window's end to the last update of its count in Redis, \
        over %d windows of each campaign at each load. The campaigns' clocks are spread evenly over a second, so each \
        window meets every phase of the writes. A latency's ratio is the worst over the loads at which Storm's \
        99th percentile is within 1.5 s.\
        """
        .formatted(
            Pipeline.PARTITIONS,
            size.window().toSeconds(),
            size.rateRuns(),
            size.backlogEvents(),
            size.latencyRuns() * size.windowsPerLoad());
  }
}
