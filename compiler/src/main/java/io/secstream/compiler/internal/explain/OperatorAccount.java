package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.VertexCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Says what each operator of a plan does, what it reads, and why it is in the trusted tier. */
record OperatorAccount(PlanView view, Map<String, String> trustedReasons) {
  static final String DEVICE = "device";

  private static final String HOLDS_KEYS = "only this tier can decrypt";

  List<Explanation.OperatorEntry> entries() {
    List<Explanation.OperatorEntry> entries = new ArrayList<>();
    view.sheets().stream()
        .filter(sheet -> !sheet.isTable() || view.plan().inputsInUse().contains(sheet.name()))
        .filter(sheet -> !view.plan().isReencrypted(sheet.name()))
        .forEach(sheet -> entries.add(sender(sheet)));
    for (Stage stage : view.plan().stages()) {
      stage.operators().forEach(operator -> entries.add(entry(operator, stage.tier())));
    }
    if (!view.plan().plaintext()) {
      view.plan()
          .stages()
          .forEach(
              stage -> stage.rekeyed().forEach(vertex -> entries.add(rekeying(vertex, stage))));
    }
    entries.addAll(new HistoryAccount(view).operators());
    return new Flow(entries).leadingTo(entries);
  }

  private static Explanation.OperatorEntry sender(SheetView sheet) {
    String kind = sheet.contract().plaintext() ? "encode" : "encrypt";
    String does = "checks each %s, and sends %s".formatted(sheet.unit(), valuesSent(sheet));
    return sheet.isTable()
        ? new Explanation.OperatorEntry(
            sheet.name(),
            kind + "-table",
            Tier.TRUSTED.label(),
            sheet.name(),
            List.of(),
            List.of(does, "does so for each key set, whenever the table is published"),
            "the cloud has no keys to encrypt with")
        : new Explanation.OperatorEntry(
            sheet.name(), kind, DEVICE, sheet.name(), List.of(), List.of(does), null);
  }

  private Explanation.OperatorEntry rekeying(String vertex, Stage stage) {
    return new Explanation.OperatorEntry(
        vertex + "#state",
        "reencrypt-state",
        Tier.TRUSTED.label(),
        view.plan().sourceOf(stage).contract().stream(),
        List.of(new Explanation.Input(vertex, Tier.CLOUD.label())),
        List.of(
            "when a device changes its key set, opens that device's state",
            "returns it to the vertex under the new keys, in the same schemes"),
        "state that is keyed by device must follow it to its next key set");
  }

  private static String valuesSent(SheetView sheet) {
    List<String> sent =
        sheet.valueNames().stream()
            .filter(
                name -> sheet.columns().stream().anyMatch(column -> column.values().contains(name)))
            .toList();
    return sent.isEmpty() ? "none of its values" : Phrases.and(sent);
  }

  private Explanation.OperatorEntry entry(Operator operator, Tier tier) {
    String kind;
    List<String> does;
    if (operator instanceof Operator.PartialSums sums) {
      kind = "partial-sums";
      does = new CloudSteps(view).of(sums);
    } else if (operator instanceof Operator.Forward forward) {
      kind = "forward";
      does = new CloudSteps(view).of(forward);
    } else if (operator instanceof Operator.RunVertex vertex) {
      kind = "vertex";
      does = Stream.concat(Stream.of(running(vertex)), broadcastOf(vertex).stream()).toList();
    } else if (operator instanceof Operator.RunQuery run) {
      kind = trustedReasons.containsKey(run.name()) ? "aggregate" : "merge-sums";
      does = QuerySteps.of(view, run);
    } else if (operator instanceof Operator.PickRows pick) {
      kind = "pick-rows";
      does = QuerySteps.of(view, pick);
    } else if (operator instanceof Operator.Reencrypt) {
      kind = "reencrypt";
      does =
          List.of(
              "opens the vertex's rows",
              "sends the cloud %s of each, encrypted anew"
                  .formatted(valuesSent(view.sheet(operator.name()))));
    } else if (operator instanceof Operator.Relay relay) {
      kind = "relay";
      does = new CloudSteps(view).of(relay);
    } else {
      boolean combines = ((Operator.OpenRows) operator).combine();
      kind = "open-rows";
      does =
          List.of("opens the vertex's rows" + (combines ? " and merges them by its combiner" : ""));
    }
    return new Explanation.OperatorEntry(
        view.nameOf(operator),
        kind,
        tier.label(),
        operator.stream(),
        inputsOf(operator, tier),
        does,
        tier == Tier.TRUSTED ? reasonFor(operator) : null);
  }

  private List<Explanation.Input> inputsOf(Operator operator, Tier tier) {
    Stream<Explanation.Input> records =
        tier == Tier.CLOUD
            ? operator.inputs().stream().map(source -> cloudInput(operator, source))
            : view.feedsOf(operator).stream()
                .map(feed -> new Explanation.Input(view.nameOf(feed), Tier.CLOUD.label()));
    return Stream.concat(
            records,
            Stream.concat(view.nodesReadBy(operator).stream(), operator.tables().stream())
                .map(name -> new Explanation.Input(name, Tier.TRUSTED.label())))
        .distinct()
        .toList();
  }

  private Explanation.Input cloudInput(Operator cloud, String source) {
    return source.equals(cloud.stream())
        ? new Explanation.Input(
            source, view.plan().isReencrypted(source) ? Tier.TRUSTED.label() : DEVICE)
        : new Explanation.Input(cloud.name() + PlanView.BROADCAST, Tier.CLOUD.label());
  }

  private String reasonFor(Operator operator) {
    String planned = trustedReasons.get(operator.name());
    if (operator instanceof Operator.Reencrypt) {
      return HOLDS_KEYS + ", and its readers stay in the cloud because " + planned;
    } else if (planned != null) {
      return TrustedReason.of(planned).cause();
    }
    return operator.gathers().stream().allMatch(gather -> gather.joins().isEmpty())
        ? HOLDS_KEYS
        : HOLDS_KEYS
            + ", and the cloud makes only inner joins that equate two low or two public fields";
  }

  private static Optional<String> broadcastOf(Operator.RunVertex vertex) {
    return Optional.ofNullable(vertex.code().broadcast())
        .map(broadcast -> "looks up the latest rows of " + broadcast.source());
  }

  /** Names each constant and the schemes under which the cloud gets it, but never its value. */
  private String running(Operator.RunVertex vertex) {
    VertexCode code = vertex.code();

    StringJoiner constants = new StringJoiner(", ", ", given ", "").setEmptyValue("");
    for (VertexCode.Given given : code.constants()) {
      List<String> schemes =
          given.input().columns().stream()
              .map(place -> view.sheet(vertex.stream()).column(place).scheme().label())
              .toList();
      constants.add(
          given.input().field() + (schemes.isEmpty() ? "" : " under " + Phrases.and(schemes)));
    }
    String state =
        code.keyFields().isEmpty() ? "" : ", with state for each " + Phrases.and(code.keyFields());
    boolean readsNode =
        !view.plan().hasSource(vertex.stream()) || view.plan().isReencrypted(vertex.stream());
    String input = readsNode ? " on the rows of " + vertex.stream() : "";
    return "runs " + code.className().replaceFirst(".*[.$]", "") + input + state + constants;
  }
}
