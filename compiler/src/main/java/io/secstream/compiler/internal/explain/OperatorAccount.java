package io.secstream.compiler.internal.explain;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.ColumnRef;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Says what each operator of a plan does, and what that costs the trusted tier. */
final class OperatorAccount {
  private static final String NOTHING = "nothing";
  private static final String HOLDS_KEYS = "only this tier holds the keys";

  private final Plan plan;
  private final Map<String, String> trustedReasons;

  OperatorAccount(Plan plan, Map<String, String> trustedReasons) {
    this.plan = plan;
    this.trustedReasons = trustedReasons;
  }

  List<Explanation.OperatorEntry> entries() {
    List<Explanation.OperatorEntry> entries = new ArrayList<>();
    plan.sources().forEach(source -> entries.add(deviceEntry(source.contract())));
    for (Stage stage : plan.stages()) {
      stage.operators().forEach(operator -> entries.add(entry(operator, stage.tier())));
    }
    return List.copyOf(entries);
  }

  List<Explanation.TrustedWork> trustedWork() {
    return plan.stagesIn(Tier.CLOUD).stream()
        .flatMap(stage -> stage.operators().stream())
        .map(this::workAfter)
        .toList();
  }

  private static Explanation.OperatorEntry deviceEntry(DeviceContract contract) {
    String does =
        "checks each reading and sends " + Phrases.count(contract.columns().size(), "column");
    String kind = contract.plaintext() ? "encode" : "encrypt";
    return new Explanation.OperatorEntry(
        contract.stream(), kind, "device", contract.stream(), does, null);
  }

  private Explanation.OperatorEntry entry(Operator operator, Tier tier) {
    String kind;
    String does;
    if (operator instanceof Operator.PartialSums sums) {
      kind = "partial-sums";
      does =
          "counts readings"
              + (sums.sumColumns().isEmpty()
                  ? ""
                  : " and sums " + fieldsIn(sums, sums.sumColumns()))
              + " in slices of "
              + Phrases.duration(sums.windows().grid().size())
              + (sums.keyColumns().isEmpty()
                  ? ""
                  : ", by " + fieldsIn(sums, own(sums.keyColumns())));
    } else if (operator instanceof Operator.Forward forward) {
      kind = "forward";
      does =
          "passes on each reading"
              + (forward.columns().isEmpty()
                  ? ""
                  : "'s " + fieldsIn(forward, own(forward.columns())));
    } else if (operator instanceof Operator.RunVertex vertex) {
      kind = "vertex";
      does = "runs " + vertex.code().className().replaceFirst(".*[.$]", "") + constantsOf(vertex);
    } else if (operator instanceof Operator.RunQuery
        && !trustedReasons.containsKey(operator.name())) {
      kind = "merge-sums";
      does = "merges the sums of all partitions and key sets";
    } else if (operator instanceof Operator.OpenRows open) {
      kind = "open-rows";
      does = "opens the vertex's rows" + (open.combine() ? " and merges them by its combiner" : "");
    } else {
      kind = "aggregate";
      does = "runs the whole query";
    }
    String reason =
        tier == Tier.TRUSTED ? trustedReasons.getOrDefault(operator.name(), HOLDS_KEYS) : null;
    return new Explanation.OperatorEntry(
        operator.name(), kind, tier.label(), operator.stream(), does, reason);
  }

  /** Names each constant, and the schemes under which the cloud gets it. */
  private String constantsOf(Operator.RunVertex vertex) {
    DeviceContract contract = plan.contract(vertex.stream());
    StringJoiner constants = new StringJoiner(", ", ", given ", "").setEmptyValue("");
    for (VertexCode.Given given : vertex.code().constants()) {
      String schemes =
          columnsAt(vertex, given.input().columns())
              .map(column -> contract.schemeInForce(column).label())
              .collect(joining(" and "));
      constants.add(given.input().field() + (schemes.isEmpty() ? "" : " under " + schemes));
    }
    return constants.toString();
  }

  /** The trusted tier's work follows from what the cloud's operator hands it. */
  private Explanation.TrustedWork workAfter(Operator cloud) {
    if (cloud instanceof Operator.PartialSums sums) {
      List<Integer> places = new ArrayList<>(own(sums.keyColumns()));
      places.addAll(sums.sumColumns());
      return new Explanation.TrustedWork(
          cloud.name(),
          NOTHING,
          opening(cloud, places)
              + " for each "
              + (sums.keyColumns().isEmpty() ? "" : "group, ")
              + "partition and key set, and merges the sums"
              + schemeCost(cloud, sums.sumColumns()));
    }
    if (cloud instanceof Operator.Forward forward) {
      String opens = opening(cloud, own(forward.columns()));
      return forward.correctable()
          ? new Explanation.TrustedWork(cloud.name(), opens + ", and sums", "finishes each group")
          : new Explanation.TrustedWork(
              cloud.name(), opens + ", and runs the vertex", "fires its timers");
    }
    List<Integer> inputs =
        ((Operator.RunVertex) cloud)
            .code().inputs().stream().flatMap(input -> input.columns().stream()).toList();
    return new Explanation.TrustedWork(
        cloud.name(),
        "opens any row that execute emits",
        "opens any row that a timer emits" + schemeCost(cloud, inputs));
  }

  /** What makes a sum costlier to open, where that is not the same for every sum. */
  private String schemeCost(Operator operator, List<Integer> places) {
    DeviceContract contract = plan.source(operator.stream()).contract();
    for (Column column : columnsAt(operator, places).toList()) {
      if (contract.schemeInForce(column) == Scheme.SAHE) {
        return "; a sahe sum takes work for each device in it, and for each gap in a device's readings";
      }
      if (contract.schemeInForce(column) == Scheme.EC_ELGAMAL) {
        return "; an ec-elgamal sum takes a search that grows with its terms, of which it holds up to "
            + ((Column.Packed) column).maxTerms();
      }
    }
    return "";
  }

  private String opening(Operator operator, List<Integer> places) {
    DeviceContract contract = plan.source(operator.stream()).contract();
    Map<Scheme, Integer> counts = new EnumMap<>(Scheme.class);
    columnsAt(operator, places)
        .map(contract::schemeInForce)
        .filter(Scheme::hasKey)
        .forEach(scheme -> counts.merge(scheme, 1, Integer::sum));
    if (counts.isEmpty()) {
      return "reads 1 record";
    }
    return counts.entrySet().stream()
        .map(count -> Phrases.count(count.getValue(), count.getKey().label() + " value"))
        .collect(joining(" and ", "decrypts ", ""));
  }

  private String fieldsIn(Operator operator, List<Integer> places) {
    return columnsAt(operator, places)
        .flatMap(column -> ContractAccount.fieldsOf(column).stream())
        .collect(joining(", "));
  }

  private Stream<Column> columnsAt(Operator operator, List<Integer> places) {
    return places.stream().map(plan.source(operator.stream()).contract().columns()::get);
  }

  private static List<Integer> own(List<ColumnRef> columns) {
    return columns.stream().filter(column -> column.side() == 0).map(ColumnRef::column).toList();
  }
}
