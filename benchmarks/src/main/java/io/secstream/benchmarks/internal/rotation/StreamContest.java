package io.secstream.benchmarks.internal.rotation;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.run.Site;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A steady stream and a rotating one, which take turns on the same Kafka, Storm and key manager.
 */
final class StreamContest {
  private static final String KEY_MANAGER_THREADS = "secstream-keys";
  private static final String RATIO = "throughput_rotating_vs_steady";

  /** A run of so few readings takes little more than its fixed costs. */
  private static final int NEXT_TO_NOTHING = 0;

  /** How many timed runs each stream has with so many key groups. */
  record Heat(int groups, int runs) {
    String suffix() {
      return groups == 1 ? "" : "_" + groups + "_groups";
    }
  }

  private record Pair(SumStream.Run steady, SumStream.Run rotating) {}

  private record Streams(SumStream steady, SumStream rotating) {
    /**
     * Both backlogs are written first, so that the machine's speed drifts little between the runs.
     */
    Pair run(int turn, int readings) {
      List<SumStream> order = turn % 2 == 1 ? List.of(steady, rotating) : List.of(rotating, steady);
      order.forEach(stream -> stream.prepare(readings));
      System.gc();
      List<SumStream.Run> runs = order.stream().map(SumStream::run).toList();
      return new Pair(runs.get(order.indexOf(steady)), runs.get(order.indexOf(rotating)));
    }
  }

  private final Testbed testbed;
  private final Samples samples;
  private final int readingsPerRun;

  StreamContest(Testbed testbed, Samples samples, int readingsPerRun) {
    this.testbed = testbed;
    this.samples = samples;
    this.readingsPerRun = readingsPerRun;
  }

  /** Returns each heat's ratio of medians, by name. */
  Map<String, Double> hold(List<Heat> heats, Consumer<String> progress) {
    Map<String, Double> ratios = new LinkedHashMap<>();
    try (Site site = Site.embedded(testbed.cluster(), testbed.trustedDirectory("streams"), null)) {
      for (Heat heat : heats) {
        hold(heat, /* first= */ ratios.isEmpty(), site, progress);
        ratios.put(
            RATIO + heat.suffix(),
            samples.median("rotating" + heat.suffix()) / samples.median("steady" + heat.suffix()));
      }
    }
    return ratios;
  }

  private void hold(Heat heat, boolean first, Site site, Consumer<String> progress) {
    String groups = heat.groups() == 1 ? "one group" : heat.groups() + " groups";
    progress.accept("Warming up " + groups);
    try (SumStream steady = new SumStream(testbed, site, heat.groups(), /* rotates= */ false);
        SumStream rotating = new SumStream(testbed, site, heat.groups(), /* rotates= */ true)) {
      Streams streams = new Streams(steady, rotating);
      // Only the first heat has a cold JVM to warm up; the others need just start their workers.
      streams.run(0, first ? readingsPerRun / 2 : NEXT_TO_NOTHING);
      for (int run = 1; first && run <= heat.runs(); run++) {
        recordFixedCost(streams.run(run, NEXT_TO_NOTHING));
      }
      for (int run = 1; run <= heat.runs(); run++) {
        progress.accept("Measuring %s, run %d of %d".formatted(groups, run, heat.runs()));
        record(heat.suffix(), streams.run(run, readingsPerRun));
      }
    }
  }

  /** Without a backlog, whose noise is larger, the cost of a rotation can be read off directly. */
  private void recordFixedCost(Pair pair) {
    double seconds =
        pair.rotating().threads().totalSeconds() - pair.steady().threads().totalSeconds();
    samples.add("whole_rotation_cpu", "ms", seconds * 1e3);
  }

  private void record(String suffix, Pair pair) {
    SumStream.Run steady = pair.steady();
    SumStream.Run rotating = pair.rotating();
    samples.add("steady" + suffix, "readings/s", steady.readingsPerSecond());
    samples.add("rotating" + suffix, "readings/s", rotating.readingsPerSecond());
    samples.add(
        "rotating_vs_neighbouring_steady" + suffix,
        "ratio",
        rotating.readingsPerSecond() / steady.readingsPerSecond());
    samples.add("steady_run_cpu" + suffix, "ms", steady.threads().totalSeconds() * 1e3);
    samples.add("time_between_rotations" + suffix, "s", rotating.took().toNanos() / 1e9);
    samples.add("rotations_per_run", "rotations", 1);
    samples.add("key_manager_rotation", "ms", rotating.rotation().toNanos() / 1e6);
    samples.add(
        "key_manager_rotation_cpu",
        "ms",
        rotating.threads().secondsOfThreads(KEY_MANAGER_THREADS) * 1e3);
  }
}
