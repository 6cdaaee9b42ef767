package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.query.ColumnRef;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Estimates the trusted tier's processor time for what some nodes' rows cause, under one key set.
 * The times are those of {@code docs/benchmarks.md}. State, the network and the cloud's own time
 * are left out.
 *
 * @param rates rows a second, by stream, query or vertex
 */
record TrustedCost(Map<String, Double> rates, Set<String> nodes) {
  /**
   * A record through the trusted bolt with encryption off. Taking, reading or sending one is put at
   * the same.
   */
  private static final double RECORD_MICROS = 11.4;

  private record Micros(double encrypt, double decrypt) {}

  static double perSecond(Duration step) {
    return 1000.0 / step.toMillis();
  }

  double microsPerSecond(PlanParts parts) {
    Map<String, DeviceContract> contracts =
        parts.sources().stream()
            .map(Source::contract)
            .collect(Collectors.toMap(DeviceContract::stream, contract -> contract));
    double total = 0;
    for (Operator operator : parts.trusted()) {
      for (String input : operator.inputs()) {
        if (nodes.contains(input) && !contracts.containsKey(input)) {
          total += rateOf(input) * RECORD_MICROS;
        }
      }
    }
    for (DeviceContract contract : contracts.values()) {
      if (nodes.contains(contract.stream())) {
        double encrypting =
            contract.columns().stream().mapToDouble(column -> microsOf(column).encrypt()).sum();
        total += rateOf(contract.stream()) * (RECORD_MICROS + encrypting);
      }
    }
    for (Operator operator : parts.cloud()) {
      if (nodes.contains(operator.stream())) {
        total += opening(operator, requireNonNull(contracts.get(operator.stream())));
      }
    }
    return total;
  }

  /** What the records of a cloud operator cost. */
  private double opening(Operator operator, DeviceContract contract) {
    double records = rateOf(operator.stream());
    Stream<Integer> places = Stream.empty();
    if (operator instanceof Operator.PartialSums sums) {
      Duration slice = sums.byPane() ? contract.pane() : sums.windows().grid().size();
      double ticks = sums.cadence().period().isZero() ? 0 : perSecond(sums.cadence().period());
      records =
          sums.cadence().followsEachChange()
              ? records
              : Math.min(records, perSecond(slice) + ticks);
      places = sums.sumColumns().stream();
    } else if (operator instanceof Operator.Forward forward) {
      places =
          forward.columns().stream().filter(column -> column.side() == 0).map(ColumnRef::column);
    } else if (operator instanceof Operator.RunVertex vertex) {
      // The fields of a family are taken to end in one value.
      records = rateOf(vertex.name());
      Set<KeyFamily> families = new HashSet<>();
      places =
          vertex.code().inputs().stream()
              .flatMap(input -> input.columns().stream())
              .filter(place -> families.add(contract.columns().get(place).key()));
    }
    return records
        * (RECORD_MICROS
            + places.mapToDouble(place -> microsOf(contract.columns().get(place)).decrypt()).sum());
  }

  private double rateOf(String name) {
    return rates.getOrDefault(name, 0.0);
  }

  /** By the planned scheme, so that turning encryption off leaves the plan as it is. */
  private static Micros microsOf(Column column) {
    return switch (column.key().scheme()) {
      case PAILLIER -> new Micros(823, 2680);
      case PAILLIER_3072 -> new Micros(3250, 7740);
      case PAILLIER_SUBGROUP -> new Micros(432, 702);
      case SAHE -> new Micros(0.736, 0.802);
      case EC_ELGAMAL -> new Micros(599, 1090);
      case ELGAMAL -> new Micros(431, 957);
      case SMHE -> new Micros(127, 322);
      case RANDOM -> new Micros(0.593, 0.380);
      case DET, ORE, SEARCH, PANE, PLAIN ->
          throw new IllegalStateException("a re-encrypted stream has a " + column.key());
    };
  }
}
