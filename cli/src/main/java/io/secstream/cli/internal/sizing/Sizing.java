package io.secstream.cli.internal.sizing;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The fewest tasks and workers that carry a rate. A task has one core, and a worker a few tasks.
 *
 * @param rate readings a second on each of the devices' streams
 * @param limits the work that no count of partitions can spread
 */
public record Sizing(
    long rate,
    long devices,
    double cloudCores,
    double trustedCores,
    int partitions,
    int trustedPartitions,
    int workers,
    int trustedWorkers,
    List<String> limits) {
  public static final int MOST_PARTITIONS = 1024;

  private static final int TASKS_PER_WORKER = 4;

  /**
   * A window's end holds a partition up in proportion to its devices. No more have been measured.
   */
  private static final int DEVICES_PER_PARTITION = 50_000;

  /** The rest of a core is left for catching up. */
  private static final double BUSY = 0.7;

  public static Sizing of(Compilation app, long rate, long devices) {
    return of(app, rate, devices, Costs::of);
  }

  static Sizing of(Compilation app, long rate, long devices, Function<Scheme, Costs> costs) {
    Set<String> perReading =
        app.explanation().warnings().stream()
            .filter(warning -> warning.kind().equals("trusted-work-per-reading"))
            .map(Explanation.Warning::subject)
            .collect(Collectors.toSet());
    Map<Scheme, Costs> known = new EnumMap<>(Scheme.class);
    Load load =
        new Load(
            app.plan(),
            (double) rate,
            (double) devices,
            perReading,
            scheme -> known.computeIfAbsent(scheme, costs));
    double cloud = sum(load.cloud);
    int trustedPartitions =
        load.shared == 0 ? 1 : tasksFor(load.shared + Math.min(BUSY, sum(load.single)));
    List<String> limits = new ArrayList<>();
    load.single.forEach(
        (work, cores) -> {
          if (cores > BUSY) {
            limits.add(
                String.format(Locale.ROOT, "%s needs %.1f cores, but runs on one", work, cores));
          }
        });
    int forDevices = (int) Math.min(MOST_PARTITIONS, (devices - 1) / DEVICES_PER_PARTITION + 1);
    return new Sizing(
        rate,
        devices,
        cloud,
        load.shared + sum(load.single),
        Math.max(forDevices, tasksFor(Collections.max(load.cloud.values()))),
        trustedPartitions,
        workersFor(Math.max(forDevices, tasksFor(cloud))),
        workersFor(trustedPartitions),
        limits);
  }

  public static int workersFor(int tasks) {
    return (tasks - 1) / TASKS_PER_WORKER + 1;
  }

  public String toJson() {
    return new ObjectMapper()
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .valueToTree(this)
        .toPrettyString();
  }

  public String toText() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("cloud", describe(cloudCores, partitions, workers)));
    rows.add(List.of("trusted", describe(trustedCores, trustedPartitions, trustedWorkers)));
    limits.forEach(limit -> rows.add(List.of("too slow", limit)));
    return TextTable.titled(
        "For %s a second from %s, on cores like this machine's"
            .formatted(Counted.of(rate, "reading"), Counted.of(devices, "device")),
        rows);
  }

  private static String describe(double cores, int partitions, int workers) {
    return String.format(
        Locale.ROOT,
        "%.2f cores busy: %s, %s",
        cores,
        Counted.of(partitions, "partition"),
        Counted.of(workers, "worker"));
  }

  private static int tasksFor(double cores) {
    return (int) Math.max(1, Math.ceil(cores / BUSY));
  }

  private static double sum(Map<String, Double> cores) {
    return cores.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
