package io.secstream.benchmarks.internal.harness;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers repeated measurements, and sums each kind up as its median and its spread. */
public final class Samples {
  private record Series(String unit, List<Double> values) {}

  private final Map<String, Series> byName = new LinkedHashMap<>();

  public void add(String name, String unit, double value) {
    byName.computeIfAbsent(name, absent -> new Series(unit, new ArrayList<>())).values().add(value);
  }

  /** A count as part of a figure's name, such as 10k or 1m. */
  public static String label(int count) {
    if (count % 1_000_000 == 0) {
      return count / 1_000_000 + "m";
    }
    return count % 1000 == 0 ? count / 1000 + "k" : Integer.toString(count);
  }

  public double median(String name) {
    return figure(name).value();
  }

  public List<Figure> figures() {
    return byName.keySet().stream().map(this::figure).toList();
  }

  private Figure figure(String name) {
    Series series = requireNonNull(byName.get(name));
    double[] sorted = series.values().stream().mapToDouble(value -> value).sorted().toArray();
    double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    return new Figure(name, series.unit(), median, sorted[0], sorted[sorted.length - 1]);
  }
}
