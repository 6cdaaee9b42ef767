package io.secstream.benchmarks.internal.crypto;

import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.crypto.Backend;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A baseline's time over ours, each by the name of its figure. */
record Ratio(String name, String baseline, String ours) {
  static List<Ratio> all(Backend active) {
    List<Ratio> ratios = new ArrayList<>();
    for (String operation : List.of("encrypt", "add", "add_scattered", "decrypt")) {
      String name = "paillier_" + operation;
      ratios.add(new Ratio(name + "_vs_biginteger", name + "_baseline", name + "_" + active.id()));
    }
    for (String operation : List.of("encrypt", "add", "decrypt")) {
      String name = "paillier_" + operation;
      ratios.add(new Ratio(name + "_vs_heu", name + "_heu", name + "_" + active.id()));
    }
    ratios.add(new Ratio("gmp_add_vs_heu", "paillier_add_heu", "paillier_add_gmp"));
    ratios.add(new Ratio("sahe_encrypt_vs_aes_call", "aes_call", "sahe_encrypt"));
    return ratios;
  }

  /** Leaves out each ratio of which a figure is missing. */
  static Map<String, Double> values(List<Ratio> ratios, List<Figure> figures) {
    Map<String, Double> byName =
        figures.stream().collect(Collectors.toMap(Figure::name, Figure::value));
    Map<String, Double> values = new LinkedHashMap<>();
    for (Ratio ratio : ratios) {
      Double baseline = byName.get(ratio.baseline);
      Double ours = byName.get(ratio.ours);
      if (baseline != null && ours != null) {
        values.put(ratio.name, baseline / ours);
      }
    }
    return values;
  }

  boolean uses(String figure) {
    return baseline.equals(figure) || ours.equals(figure);
  }
}
