package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.Effort;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs heats in turn, again and again, and keeps their figures. */
final class Tournament {
  /** One contestant's runs of a query. Heats whose rates are compared have the same course. */
  record Heat(String course, MeterQuery query, MeterLoad load, Contestant contestant) {
    String name() {
      return nameOf(course, contestant);
    }
  }

  /** {@code runs} of each heat, with so many readings in each. */
  record Size(int meters, int readings, int runs, OrdinaryTopology.Aim aim) {
    static final Size FULL =
        new Size(MeterLoad.MICROGRID_METERS, 3_000_000, 3, OrdinaryTopology.Aim.THROUGHPUT);
  }

  private final Samples samples = new Samples();

  Tournament(List<Heat> heats, Size size, Consumer<String> progress) {
    try (Arena arena = new Arena(size.aim())) {
      // Warming up serves only the JIT compiler, so a single run goes without.
      for (Heat heat : size.runs() > 1 ? warmUps(heats) : List.<Heat>of()) {
        progress.accept("Warming up " + heat.name());
        run(arena, heat, size.readings() / 2);
      }
      for (int run = 1; run <= size.runs(); run++) {
        for (Heat heat : heats) {
          progress.accept("Measuring %s, run %d of %d".formatted(heat.name(), run, size.runs()));
          record(heat, run(arena, heat, size.readings()));
        }
      }
    }
  }

  static String method(Size size) {
    return """
    Embedded Kafka and Storm in one JVM; %d partitions; %d meters, one reading to a Kafka record. \
    Running topologies are given a backlog of %d readings and timed until the last result has \
    been read back and checked; the median of %d warm runs, taken in turn. Ciphertexts are made \
    beforehand; Paillier's (2048 bits) are reused under new sequence numbers. "storm" is the stock \
    KafkaSpout with acking; "plain" is our plan with encryption off. A tier's processor time is \
    that of its spouts, bolts and producers, and the trusted share is of both tiers' together.\
    """
        .formatted(Pipeline.PARTITIONS, size.meters(), size.readings(), size.runs());
  }

  /** The one's median rate over the other's. */
  double ratio(String course, Contestant one, Contestant other) {
    return median(course, one, "") / median(course, other, "");
  }

  /** Of the figure with this ending. */
  double median(String course, Contestant contestant, String ending) {
    return samples.median(nameOf(course, contestant) + ending);
  }

  List<BenchmarkReport.Figure> figures() {
    return samples.figures();
  }

  private static String nameOf(String course, Contestant contestant) {
    return course + "_" + contestant.label();
  }

  /** The last heat of each main contestant. */
  private static Collection<Heat> warmUps(List<Heat> heats) {
    Map<Contestant, Heat> last = new EnumMap<>(Contestant.class);
    heats.forEach(heat -> last.put(heat.contestant(), heat));
    last.keySet().retainAll(Contestant.MAIN);
    return last.values();
  }

  private static Trial.Backlog run(Arena arena, Heat heat, int readings) {
    return arena.trial(
        heat.contestant(), heat.query(), heat.load(), trial -> trial.workOff(readings));
  }

  private void record(Heat heat, Trial.Backlog backlog) {
    String name = heat.name();
    Effort effort = backlog.effort();
    double millions = backlog.readings() / 1e6;
    samples.add(name, "readings/s", backlog.readings() / effort.elapsed());
    samples.add(name + "_size", "bytes/reading", backlog.inputBytes() / 1e6 / millions);
    samples.add(name + "_cpu", "µs/reading", effort.process() / millions);
    if (heat.contestant() != Contestant.STORM) {
      samples.add(name + "_cloud_cpu", "µs/reading", effort.cloud() / millions);
      samples.add(name + "_trusted_cpu", "µs/reading", effort.trusted() / millions);
      samples.add(
          name + "_trusted_share",
          "%",
          100 * effort.trusted() / (effort.trusted() + effort.cloud()));
    }
  }
}
