package io.secstream.cli.internal.bench;

import java.util.List;
import java.util.Map;

/**
 * What a benchmark measured. The command adds the hardware.
 *
 * @param method how the figures were taken, in a sentence or two
 * @param ratios how many times better SecStream is than a baseline, by name, in the order to show
 */
public record BenchmarkReport(String method, Map<String, Double> ratios, List<Figure> figures) {
  /** A raw figure, with the least and the greatest of the runs that it sums up. */
  public record Figure(String name, String unit, double value, double min, double max) {}
}
