package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what an app keeps in history, who puts it there, and what the cloud learns from that. */
record HistoryAccount(PlanView view) {
  static final String OPE = "ope";
  private static final String SUFFIX = "#history";

  List<Explanation.KeptEntry> entries() {
    HistoryPlan history = view.plan().history();
    return Stream.concat(
            history.streams().stream().map(this::entry),
            history.results().stream().map(this::entry))
        .toList();
  }

  List<Explanation.OperatorEntry> operators() {
    HistoryPlan history = view.plan().history();
    return Stream.concat(
            history.streams().stream().map(HistoryAccount::operator),
            history.results().stream().map(this::operator))
        .toList();
  }

  /** What a column's index shows beyond the column itself. */
  static Optional<String> shownByIndex(SentColumn column) {
    String once = "once a history query has needed their order, that order";
    return switch (column.orderIndex()) {
      case OPE -> Optional.of(once + " and about the top half of each value's bits");
      case MOPE -> Optional.of(once).filter(fact -> column.scheme() != Scheme.ORE);
      default -> Optional.empty();
    };
  }

  private Explanation.KeptEntry entry(HistoryPlan.KeptStream kept) {
    SheetView sheet = view.sheet(kept.name());
    Duration pane = sheet.contract().pane();
    List<Explanation.IndexEntry> indexes = new ArrayList<>();
    List<String> facts = new ArrayList<>();
    facts.add(
        "each reading stays stored, with its device's pseudonym and its time rounded down to "
            + Phrases.duration(pane));
    for (HistoryPlan.Stored field : kept.fields()) {
      if (field.index() != HistoryPlan.Index.NONE) {
        indexes.add(new Explanation.IndexEntry(field.field(), Phrases.index(field.index())));
        facts.add("of " + field.field() + ": " + shownBy(sheet.column(field.column())));
      }
    }
    return new Explanation.KeptEntry(
        kept.name(), "stream", kept.retention().toMillis(), pane.toMillis(), indexes, facts);
  }

  private static String shownBy(SentColumn indexed) {
    String stored =
        switch (indexed.scheme()) {
          case PLAIN -> "the value";
          case ORE -> "which values repeat, and their order, since it is sent under ore";
          default -> "which values repeat";
        };
    return stored + shownByIndex(indexed).map(fact -> "; " + fact).orElse("");
  }

  private Explanation.KeptEntry entry(HistoryPlan.KeptResults kept) {
    return new Explanation.KeptEntry(
        kept.name(),
        "results",
        kept.retention().toMillis(),
        kept.step().toMillis(),
        List.of(),
        List.of(
            "how many rows each step of " + Phrases.duration(kept.step()) + " has",
            "when a row is revised, withdrawn or failed",
            "the names and types of the columns"));
  }

  private static Explanation.OperatorEntry operator(HistoryPlan.KeptStream kept) {
    return new Explanation.OperatorEntry(
        kept.name() + SUFFIX,
        "keep-readings",
        Tier.CLOUD.label(),
        kept.name(),
        List.of(new Explanation.Input(kept.name(), OperatorAccount.DEVICE)),
        List.of("stores each reading in history as its device sent it, however late it is"),
        null);
  }

  private Explanation.OperatorEntry operator(HistoryPlan.KeptResults kept) {
    return new Explanation.OperatorEntry(
        kept.name() + SUFFIX,
        "keep-results",
        Tier.TRUSTED.label(),
        view.plan().node(kept.name()).stream(),
        List.of(new Explanation.Input(kept.name(), Tier.TRUSTED.label())),
        List.of("encrypts each row under afgh, and stores it in history"),
        "only this tier has the rows");
  }
}
