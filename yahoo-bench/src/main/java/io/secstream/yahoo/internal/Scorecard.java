package io.secstream.yahoo.internal;

import static java.util.Objects.requireNonNull;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.yahoo.internal.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Gathers what the trials found, and works out the figures and the ratios. */
final class Scorecard {
  private static final List<Integer> PERCENTILES = List.of(50, 99);
  private static final List<Contestant> BASELINES = List.of(Contestant.STORM, Contestant.PLAIN);
  private static final long PERIOD_MILLIS = Workload.WRITE_PERIOD.toMillis();

  /** A write that is due within one period, and comes later than this, has met a queue. */
  private static final long SUSTAINED_P99_MILLIS = PERIOD_MILLIS * 3 / 2;

  private final Samples samples = new Samples();

  /** By load and contestant, each window's latencies. */
  private final NavigableMap<Integer, Map<Contestant, List<long[]>>> windows = new TreeMap<>();

  void add(Contestant contestant, Trial.Backlog backlog) {
    double millis = (double) backlog.took().toMillis();
    if (contestant == Contestant.STORM) {
      // Its last counts wait half a period on average. Ours find a tick behind the backlog.
      millis -= Math.min(PERIOD_MILLIS / 2.0, millis / 2);
    }
    String name = contestant.label();
    samples.add(name + "_rate", "events/s", backlog.events() * 1000.0 / millis);
    samples.add(name + "_cpu", "µs/event", backlog.processorSeconds() * 1e6 / backlog.events());
    samples.add(name + "_size", "bytes/event", (double) backlog.bytes() / backlog.events());
  }

  void add(Contestant contestant, Trial.Step step) {
    windows
        .computeIfAbsent(step.perSecond(), load -> new EnumMap<>(Contestant.class))
        .computeIfAbsent(contestant, first -> new ArrayList<>())
        .addAll(step.windows());
    samples.add(contestant.label() + "_generator_cpu", "µs/event", step.generatorMicros());
  }

  BenchmarkReport report(String method) {
    List<Figure> figures = new ArrayList<>(samples.figures());
    for (int load : windows.keySet()) {
      for (int percent : PERCENTILES) {
        Arrays.stream(Contestant.values())
            .forEach(each -> figures.add(latency(each, load, percent)));
      }
    }
    return new BenchmarkReport(method, ratios(), figures);
  }

  /** The worst of each kind first, and then those of each load that Storm sustained. */
  private Map<String, Double> ratios() {
    List<Integer> sustained =
        windows.keySet().stream()
            .filter(load -> latency(Contestant.STORM, load, 99).value() <= SUSTAINED_P99_MILLIS)
            .toList();
    if (sustained.isEmpty()) {
      throw new RunFailedException(
          "plaintext Storm kept up with none of the loads; run the benchmark on quiet cores");
    }
    Map<String, Double> ratios = new LinkedHashMap<>();
    Map<String, Double> ofLoads = new LinkedHashMap<>();
    for (Contestant baseline : BASELINES) {
      for (int percent : PERCENTILES) {
        String name = "p" + percent + "_latency_vs_" + baseline.label();
        for (int load : sustained) {
          double ratio =
              latency(Contestant.SECSTREAM, load, percent).value()
                  / latency(baseline, load, percent).value();
          ratios.merge(name, ratio, Math::max);
          ofLoads.put(name + "_at_" + Samples.label(load), ratio);
        }
      }
      ratios.put("max_rate_vs_" + baseline.label(), rate(Contestant.SECSTREAM) / rate(baseline));
    }
    ratios.putAll(ofLoads);
    return ratios;
  }

  private double rate(Contestant contestant) {
    return samples.median(contestant.label() + "_rate");
  }

  /**
   * Over all windows together, so that one slow window shows; the spread is that of single ones.
   */
  private Figure latency(Contestant contestant, int load, int percent) {
    List<long[]> each = requireNonNull(requireNonNull(windows.get(load)).get(contestant));
    DoubleSummaryStatistics spread =
        each.stream()
            .mapToDouble(window -> percentile(Arrays.stream(window), percent))
            .summaryStatistics();
    return new Figure(
        "%s_p%s_latency_at_%s".formatted(contestant.label(), percent, Samples.label(load)),
        "ms",
        percentile(each.stream().flatMapToLong(Arrays::stream), percent),
        spread.getMin(),
        spread.getMax());
  }

  /** By nearest rank. */
  private static double percentile(LongStream values, int percent) {
    long[] sorted = values.sorted().toArray();
    return (double) sorted[(sorted.length * percent - 1) / 100];
  }
}
