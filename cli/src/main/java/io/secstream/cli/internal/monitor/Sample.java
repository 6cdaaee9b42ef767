package io.secstream.cli.internal.monitor;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The metrics and the health of one moment. Nothing secret may be put in, nor a device's name. */
public final class Sample {
  private final Map<Metric, Map<Labels, Double>> values = new EnumMap<>(Metric.class);
  private final Set<String> problems = new LinkedHashSet<>();

  /** {@code labels} has a value for each of the metric's. */
  void put(Metric metric, double value, String... labels) {
    values
        .computeIfAbsent(metric, absent -> new HashMap<>())
        .put(Labels.of(metric.labels(), Arrays.asList(labels)), value);
  }

  void putReachable(String service, boolean reachable) {
    put(Metric.REACHABLE, reachable ? 1 : 0, service);
    if (!reachable) {
      addProblem(service + " does not answer");
    }
  }

  void addProblem(String problem) {
    problems.add(problem);
  }

  List<String> problems() {
    return List.copyOf(problems);
  }

  byte[] toPrometheusText() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create()
        .write(
            text,
            new MetricSnapshots(
                values.entrySet().stream()
                    .map(each -> snapshot(each.getKey(), each.getValue()))
                    .toList()));
    return text.toByteArray();
  }

  private static MetricSnapshot snapshot(Metric metric, Map<Labels, Double> points) {
    if (metric.isCounter()) {
      CounterSnapshot.Builder counter =
          CounterSnapshot.builder().name(metric.stem()).help(metric.help());
      points.forEach(
          (labels, value) ->
              counter.dataPoint(
                  CounterSnapshot.CounterDataPointSnapshot.builder()
                      .labels(labels)
                      .value(value)
                      .build()));
      return counter.build();
    }
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(metric.stem()).help(metric.help());
    points.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
    return gauge.build();
  }
}
