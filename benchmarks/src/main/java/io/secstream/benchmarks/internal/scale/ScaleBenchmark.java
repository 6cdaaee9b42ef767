package io.secstream.benchmarks.internal.scale;

import io.secstream.benchmarks.internal.harness.Effort;
import io.secstream.benchmarks.internal.harness.LiveHeap;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Whether time grows faster than the readings when devices are added, and what each device costs.
 */
public final class ScaleBenchmark implements Benchmark {
  static final int PARTITIONS = 2;

  /** A scheme, with how many readings each device has in a backlog. */
  record Heat(Scheme scheme, int readingsEach) {
    String label() {
      return scheme.name().toLowerCase(Locale.ROOT);
    }
  }

  /** A number of devices, with how many of its backlogs only warm up, and how many count. */
  record FleetSize(int devices, int warmUps, int runs) {}

  private final List<Heat> heats;
  private final FleetSize small;
  private final FleetSize large;

  public ScaleBenchmark() {
    this(
        List.of(new Heat(Scheme.SAHE, 60), new Heat(Scheme.PAILLIER, 20)),
        new FleetSize(10_000, 2, 3),
        new FleetSize(100_000, 0, 1));
  }

  ScaleBenchmark(List<Heat> heats, FleetSize small, FleetSize large) {
    this.heats = heats;
    this.small = small;
    this.large = large;
  }

  @Override
  public String name() {
    return "scale";
  }

  @Override
  public String description() {
    return "Each meter's hourly sum with 10,000 and 100,000 devices, and what a device costs";
  }

  @Override
  public BenchmarkReport run(Consumer<String> progress) {
    Samples samples = new Samples();
    Map<String, Double> ratios = new LinkedHashMap<>();
    try (Testbed testbed = new Testbed()) {
      for (Heat heat : heats) {
        measure(testbed, heat, small, samples, progress);
        measure(testbed, heat, large, samples, progress);
        ratios.put(
            heat.label()
                + "_time_per_reading_"
                + Samples.label(large.devices())
                + "_vs_"
                + Samples.label(small.devices()),
            samples.median(seriesName(heat, large) + "_backlog")
                / samples.median(seriesName(heat, small) + "_backlog"));
      }
    }
    return new BenchmarkReport(method(), ratios, samples.figures());
  }

  private void measure(
      Testbed testbed, Heat heat, FleetSize fleet, Samples samples, Consumer<String> progress) {
    String series = seriesName(heat, fleet);
    progress.accept("Enrolling the devices of " + series);
    try (FleetApp app = new FleetApp(testbed, heat.scheme(), fleet.devices())) {
      progress.accept("Warming up " + series);
      long emptyHeapBytes = LiveHeap.bytes();
      timeBacklog(app, 1);
      for (int run = 0; run < fleet.warmUps(); run++) {
        timeBacklog(app, heat.readingsEach());
      }
      if (fleet.equals(large)) {
        progress.accept("Measuring what a device of " + series + " costs");
        new StandingCosts(testbed, app, samples, series).measure(emptyHeapBytes);
      }
      for (int run = 1; run <= fleet.runs(); run++) {
        progress.accept(
            "Timing a backlog of %s, run %d of %d".formatted(series, run, fleet.runs()));
        Effort effort = timeBacklog(app, heat.readingsEach());
        double scale = 1e6 / fleet.devices() / heat.readingsEach();
        samples.add(series + "_backlog", "µs/reading", effort.elapsed() * scale);
        samples.add(series + "_backlog_cloud_cpu", "µs/reading", effort.cloud() * scale);
        samples.add(series + "_backlog_trusted_cpu", "µs/reading", effort.trusted() * scale);
        samples.add(series + "_backlog_jvm_cpu", "µs/reading", effort.jvm() * scale);
      }
    } finally {
      testbed.deleteTopics();
    }
  }

  private static Effort timeBacklog(FleetApp app, int readingsEach) {
    for (int minute = 0; minute < readingsEach; minute++) {
      app.writeMinute();
    }
    app.writeEndOfHour();
    System.gc();
    return Effort.of(app::workOff);
  }

  private static String seriesName(Heat heat, FleetSize fleet) {
    return heat.label() + "_" + Samples.label(fleet.devices());
  }

  private String method() {
    return """
    Embedded Kafka, Storm and key manager in one JVM; %d partitions. Fleets of %d and %d enrolled \
    devices each send an hour's readings, summed for each device: %s. Running topologies get them \
    as a backlog, timed until the last sum has been checked; the median of %d and %d warm runs. A \
    ratio of 1 is linear growth. Devices encrypt beforehand; Paillier's ciphertexts (2048 bits) come \
    from a pool of %d. The "reading" and "result" costs are of one more hour, in which each reading \
    is committed before its device's next. A tier's processor time is that of its spouts, bolts and \
    producers; "jvm" is the collector's and the compiler's. Heaps are differences of the live heap.\
    """
        .formatted(
            PARTITIONS,
            small.devices(),
            large.devices(),
            heats.stream()
                .map(heat -> heat.readingsEach() + " under " + heat.label())
                .collect(Collectors.joining(", ")),
            small.runs(),
            large.runs(),
            Meters.KINDS * MeterLoad.LEVELS);
  }
}
