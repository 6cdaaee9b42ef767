package io.secstream.cli.internal.sizing;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.window.Windowing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Estimates the cores that a plan keeps busy at a rate, from what each operator does and sends. */
final class Load {
  /** Fetching, checking and counting a reading, beside the arithmetic. */
  private static final double READING_MICROS = 3;

  /** Writing or finishing a partial result or a row, beside the cryptography. */
  private static final double RECORD_MICROS = 10;

  /** A changed sum is stored this often. That costs so much, and about two additions to read it. */
  private static final double CHECKPOINT_SECONDS = 2;

  private static final double STORE_MICROS = 4;
  private static final int ADDITIONS_TO_STORE = 2;

  private static final int MOST_SUMS_IN_A_PACK = 30;

  /** The bits of a packed sum's random weight, each of which costs the cloud about an addition. */
  private static final int WEIGHT_BITS = 32;

  private static final double MICROS = 1e6;

  private final Plan plan;
  private final double devices;
  private final Set<String> emitPerReading;
  private final Function<Scheme, Costs> costs;
  private final Map<String, Double> rates = new HashMap<>();

  /** Cores by cloud stage. */
  final Map<String, Double> cloud = new LinkedHashMap<>();

  /** Cores of the main trusted stage that its partitions can share. */
  double shared;

  /** Cores by trusted stage that fall on a single task. */
  final Map<String, Double> single = new LinkedHashMap<>();

  /**
   * {@code rate} is each device stream's. {@code emitPerReading} names the vertices without timers.
   */
  Load(
      Plan plan,
      double rate,
      double devices,
      Set<String> emitPerReading,
      Function<Scheme, Costs> costs) {
    this.plan = plan;
    this.devices = devices;
    this.emitPerReading = emitPerReading;
    this.costs = costs;
    plan.deviceSources().forEach(source -> rates.put(source.contract().stream(), rate));
    plan.stagesIn(Tier.CLOUD).forEach(this::add);
  }

  private void add(Stage stage) {
    DeviceContract contract = plan.sourceOf(stage).contract();
    double rate = rateOf(contract.stream());
    double micros = rate * READING_MICROS;
    for (Operator operator : stage.operators()) {
      List<Column> columns = columnsOf(operator, contract);
      double records = recordsOf(operator, contract, rate);
      double trusted = records * RECORD_MICROS;
      double stores = storesOf(operator, rate);
      micros += records * RECORD_MICROS + stores * STORE_MICROS;
      for (Column column : columns) {
        Scheme scheme = contract.schemeInForce(column);
        Costs each = costs.apply(scheme);
        micros +=
            operator instanceof Operator.Forward
                ? 0
                : (rate + stores * ADDITIONS_TO_STORE) * each.compute();
        if (column instanceof Column.Packed packed && scheme.isPaillier()) {
          int bits =
              packed.bitsFor(
                  (long) Math.min((double) packed.maxTerms(), Math.ceil(rate / records)));
          int perPack =
              Math.max(1, Math.min(MOST_SUMS_IN_A_PACK, scheme.paillierBits() / (bits + 1)));
          micros += perPack > 1 ? records * (bits + WEIGHT_BITS) * each.compute() : 0;
          trusted += records * each.decrypt() / perPack;
        } else {
          // A SAHE sum is opened device by device.
          trusted +=
              each.decrypt()
                  * (scheme == Scheme.SAHE
                      ? Math.max(records, Math.min(rate, devices / secondsOf(operator, contract)))
                      : records);
        }
      }
      // A relay has its vertex's name, but its rows stay in the cloud.
      if (!(operator instanceof Operator.Relay)) {
        addTrusted(stage, operator, records, trusted);
      }
    }
    cloud.put(stage.name(), micros / MICROS);
  }

  private void addTrusted(Stage stage, Operator operator, double records, double micros) {
    if (plan.isReencrypted(operator.name())) {
      DeviceContract next = plan.contract(operator.name());
      double encrypt =
          next.columns().stream()
              .mapToDouble(column -> costs.apply(next.schemeInForce(column)).encrypt())
              .sum();
      single.put("the re-encryption of " + operator.name(), (micros + records * encrypt) / MICROS);
    } else if (stage.pinned().contains(operator.name())) {
      single.merge("the trusted work that must meet in one place", micros / MICROS, Double::sum);
    } else {
      shared += micros / MICROS;
    }
  }

  private double rateOf(String stream) {
    Double known = rates.get(stream);
    if (known != null) {
      return known;
    }
    Operator vertex =
        plan.stagesIn(Tier.CLOUD).stream()
            .flatMap(stage -> stage.operators().stream())
            .filter(
                operator ->
                    operator instanceof Operator.RunVertex && operator.name().equals(stream))
            .findFirst()
            .orElseThrow();
    return recordsOf(vertex, plan.contract(vertex.stream()), rateOf(vertex.stream()));
  }

  /**
   * What it sends each second, if every reading passes and a key has as many values as there are
   * devices.
   */
  private double recordsOf(Operator operator, DeviceContract contract, double rate) {
    boolean total =
        operator instanceof Operator.PartialSums sums
            && sums.keyColumns().isEmpty()
            && !sums.cadence().followsEachChange();
    return Math.min(rate, (total ? 1 : devices) / secondsOf(operator, contract));
  }

  /** How many groups' state it writes each second. */
  private double storesOf(Operator operator, double rate) {
    boolean keyed =
        (operator instanceof Operator.PartialSums sums && !sums.keyColumns().isEmpty())
            || (operator instanceof Operator.RunVertex vertex && vertex.code().stateful());
    return keyed ? Math.min(rate, devices / CHECKPOINT_SECONDS) : 0;
  }

  /** Between two records of one group; zero if it sends one for each reading. */
  private double secondsOf(Operator operator, DeviceContract contract) {
    if (operator instanceof Operator.PartialSums sums) {
      double slice = sums.byPane() ? contract.pane().toMillis() / 1e3 : secondsOf(sums.windows());
      return sums.cadence().early()
          ? Math.min(slice, sums.cadence().period().toMillis() / 1e3)
          : slice;
    }
    return operator instanceof Operator.RunVertex vertex && !emitPerReading.contains(vertex.name())
        ? secondsOf(vertex.code().steps())
        : 0;
  }

  private static double secondsOf(Windowing windows) {
    Window slice = windows.sliceOf(0);
    return slice.endMillis() / 1e3 - slice.startMillis() / 1e3;
  }

  private static List<Column> columnsOf(Operator operator, DeviceContract contract) {
    Stream<Integer> places = Stream.empty();
    if (operator instanceof Operator.PartialSums sums) {
      places = Stream.concat(sums.sumColumns().stream(), ownOf(sums.keyColumns()));
    } else if (operator instanceof Operator.Forward forward) {
      places = ownOf(forward.columns());
    } else if (operator instanceof Operator.RunVertex vertex) {
      places = vertex.code().inputs().stream().flatMap(input -> input.columns().stream());
    }
    return places.distinct().map(contract.columns()::get).toList();
  }

  /** A table's columns are under schemes that cost next to nothing. */
  private static Stream<Integer> ownOf(List<ColumnRef> columns) {
    return columns.stream().filter(column -> column.side() == 0).map(ColumnRef::column);
  }
}
