package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.ThreadTimes;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Readings a second from Kafka to checked results, encrypted and in two plaintext ways. */
public final class ThroughputBenchmark implements Benchmark {
  /** Just over three million readings of the microgrid. */
  private static final int HOURS = 113;

  private static final int RUNS = 3;
  private static final String CLOUD_BOLTS = "cloud-readings";
  private static final String TRUSTED_BOLTS = "trusted";

  private final MeterLoad load;
  private final int hours;
  private final int runs;
  private final OrdinaryTopology.Aim aim;

  public ThroughputBenchmark() {
    this(MeterLoad.MICROGRID, HOURS, RUNS, OrdinaryTopology.Aim.THROUGHPUT);
  }

  ThroughputBenchmark(MeterLoad load, int hours, int runs, OrdinaryTopology.Aim aim) {
    this.aim = aim;
    this.load = load;
    this.hours = hours;
    this.runs = runs;
  }

  @Override
  public String name() {
    return "throughput";
  }

  @Override
  public String description() {
    return "Hourly sums under Paillier and SAHE, against an ordinary plaintext Storm topology";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Samples samples = new Samples();
    try (Arena arena = new Arena(aim)) {
      for (Contestant contestant : Contestant.values()) {
        progress.accept("Warming up " + contestant.label());
        arena.trial(contestant, SumQuery.PER_METER, load, trial -> trial.workOff(hours / 2));
      }
      for (int run = 1; run <= runs; run++) {
        for (SumQuery query : SumQuery.values()) {
          for (Contestant contestant : Contestant.values()) {
            String name = seriesName(query, contestant);
            progress.accept("Measuring %s, run %d of %d".formatted(name, run, runs));
            Trial.Backlog backlog =
                arena.trial(contestant, query, load, trial -> trial.workOff(hours));
            record(query, contestant, backlog, samples);
          }
        }
      }
    }
    return new BenchmarkReport(method(), ratios(samples), samples.figures());
  }

  private static void record(
      SumQuery query, Contestant contestant, Trial.Backlog backlog, Samples samples) {
    String name = seriesName(query, contestant);
    double readings = backlog.readings();
    samples.add(name, "readings/s", backlog.readingsPerSecond());
    samples.add(name + "_size", "bytes/reading", backlog.inputBytes() / readings);
    samples.add(name + "_cpu", "µs/reading", backlog.threads().totalSeconds() * 1e6 / readings);
    if (contestant == Contestant.STORM) {
      return;
    }
    ThreadTimes threads = backlog.threads();
    samples.add(name + "_cloud_bolt", "readings/core-s", readings / threads.secondsOf(CLOUD_BOLTS));
    if (query == SumQuery.PER_METER) {
      double results = backlog.results() / threads.secondsOf(TRUSTED_BOLTS);
      samples.add(name + "_trusted_bolt", "results/core-s", results);
    }
  }

  /** For each baseline, the ratio of each query and, without a query's name, the lowest of them. */
  private static Map<String, Double> ratios(Samples samples) {
    Map<String, Double> ratios = new LinkedHashMap<>();
    for (Contestant ours : Contestant.ENCRYPTED) {
      for (Contestant baseline : List.of(Contestant.STORM, Contestant.PLAIN)) {
        String name = ours.label() + "_vs_" + baseline.label();
        for (SumQuery query : SumQuery.values()) {
          double ratio =
              samples.median(seriesName(query, ours)) / samples.median(seriesName(query, baseline));
          ratios.merge(name, ratio, Math::min);
          ratios.put(query.label() + "_" + name, ratio);
        }
      }
    }
    return ratios;
  }

  private static String seriesName(SumQuery query, Contestant contestant) {
    return query.label() + "_" + contestant.label();
  }

  private String method() {
    return """
        Embedded Kafka and Storm in one JVM; %d partitions; %d meters with a reading a minute, one \
        to a Kafka record. Running topologies are given a backlog of %d readings and timed until \
        the last hourly sum has been read back and checked; the median of %d warm runs, taken in \
        turn. Ciphertexts are made beforehand; Paillier's (2048 bits) are reused under new sequence \
        numbers. "storm" is the stock KafkaSpout with acking; "plain" is our plan with encryption \
        off. A bolt's rate is by its own threads' processor time.\
        """
        .formatted(Pipeline.PARTITIONS, load.meters(), hours * load.readingsPerHour(), runs);
  }
}
