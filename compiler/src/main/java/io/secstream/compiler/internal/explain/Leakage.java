package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Says what the cloud learns of each field and table. */
final class Leakage {
  private static final String VALUE = Scheme.PLAIN.leakage();

  private final PlanView view;
  private final List<ColumnUse> uses;

  Leakage(PlanView view) {
    this.view = view;
    this.uses = ColumnUse.all(view);
  }

  /** What holds whatever the schemes. */
  List<String> ofApp() {
    List<String> facts = new ArrayList<>();
    facts.add("each device's pseudonym, which links its readings even when keys change");
    facts.add("when each reading arrives, its size, and its time rounded down");
    facts.add("how many readings each device sends, and how many fall in each window and group");
    facts.add("the padded size of the sealed results, and so roughly how many rows there are");
    facts.add("the schema with its ranges, and its own part of the plan, without secret literals");
    if (view.operators(Tier.CLOUD).stream().anyMatch(Operator.RunVertex.class::isInstance)) {
      facts.add("each vertex's code, the branches that it takes, and when it emits a row");
    }
    if (view.plan().stages().stream().anyMatch(stage -> !stage.rekeyed().isEmpty())) {
      facts.add(
          "which ciphertexts of a device's state hold the same value before and after its keys change");
    }
    return facts;
  }

  /** What a stream or table shows apart from its fields. A table that nothing reads is not sent. */
  List<String> ofSheet(SheetView sheet) {
    if (sheet.contract().sharing().shares()) {
      return ofSharedEnvelopes(sheet);
    }
    if (!sheet.isTable() || !view.plan().inputsInUse().contains(sheet.name())) {
      return List.of();
    }
    Set<String> facts = new LinkedHashSet<>();
    facts.add("how many rows it has");
    facts.add("when each edition is published, and from when it holds");
    for (Operator operator : view.operators(Tier.CLOUD)) {
      if (operator.tables().contains(sheet.name())) {
        facts.add("which rows each reading of stream " + operator.stream() + " joins");
      }
    }
    return List.copyOf(facts);
  }

  /** An envelope ends where a period does, or where a single column changes. */
  private static List<String> ofSharedEnvelopes(SheetView sheet) {
    List<String> facts = new ArrayList<>();
    facts.add("how many readings each envelope stands for");
    long periodMillis = sheet.contract().sharing().aggregateMillis();
    if (periodMillis > 0) {
      facts.add(
          "which of a device's readings fall in the same period of "
              + Phrases.duration(Duration.ofMillis(periodMillis)));
    }
    sheet.columns().stream()
        .filter(column -> column.scheme() == Scheme.SEARCH)
        .forEach(
            column ->
                facts.add("whether a device's next value of " + column.sql() + " is the same"));
    return facts;
  }

  List<String> ofField(SheetView sheet, String field) {
    Set<String> facts = new LinkedHashSet<>(direct(sheet, field));
    if (facts.contains(VALUE)) {
      return List.of(VALUE);
    }
    sheet.columnsOf(field).stream()
        .map(SentColumn::scheme)
        .filter(scheme -> scheme == Scheme.SAHE || scheme == Scheme.SMHE)
        .forEach(scheme -> facts.add(scheme.leakage()));
    List<String> derived = leakingDerivatives(sheet, field).stream().map(Field::name).toList();
    if (!derived.isEmpty()) {
      facts.add("what leaks through " + Phrases.and(derived) + ", derived from it");
    }
    List<String> sources =
        leaking(sheet, other -> sheet.derives(field, other)).stream().map(Field::name).toList();
    if (!sources.isEmpty()) {
      facts.add("what follows from " + Phrases.and(sources) + ", from which it is derived");
    }
    return List.copyOf(facts);
  }

  /**
   * The declared fields that are derived from this one, and of which the cloud learns something.
   */
  List<Field> leakingDerivatives(SheetView sheet, String field) {
    return leaking(sheet, other -> sheet.derives(other, field));
  }

  List<ColumnUse> usesOf(List<SentColumn> columns) {
    return uses.stream().filter(use -> columns.contains(use.column())).toList();
  }

  private List<Field> leaking(SheetView sheet, Predicate<String> related) {
    return sheet.fields().stream()
        .filter(other -> related.test(other.name()) && !direct(sheet, other.name()).isEmpty())
        .toList();
  }

  /** What the field's own columns, and its part as time or device, tell of its values. */
  private List<String> direct(SheetView sheet, String field) {
    List<String> facts = new ArrayList<>();
    if (sheet.timeField().filter(field::equals).isPresent()) {
      String pane = Phrases.duration(sheet.contract().pane());
      facts.add(
          sheet.isTable()
              ? "from and until when each row holds, rounded up to " + pane
              : "the time, rounded down to " + pane);
    }
    if (sheet.isDevice(field)) {
      facts.add("which readings share a sender, by its pseudonym");
    }
    List<SentColumn> columns = sheet.columnsOf(field);
    for (SentColumn column : columns) {
      facts.addAll(shownBy(column, field));
      facts.addAll(comparisonsOf(column));
      HistoryAccount.shownByIndex(column).ifPresent(facts::add);
    }
    List<String> filters =
        usesOf(columns).stream()
            .filter(use -> use.purpose() == ColumnUse.Purpose.FILTER)
            .flatMap(use -> view.servedBy(use.operator()).stream())
            .distinct()
            .toList();
    if (!filters.isEmpty()) {
      facts.add("which %ss pass the filter of %s".formatted(sheet.unit(), Phrases.and(filters)));
    }
    return facts;
  }

  private static List<String> shownBy(SentColumn column, String field) {
    SheetView sheet = column.sheet();
    if (column.column() instanceof Column.Packed packed) {
      return column.scheme() == Scheme.PLAIN
          ? packed.slots().stream().flatMap(slot -> shownBy(slot, sheet, field).stream()).toList()
          : List.of();
    }
    Scheme scheme = column.scheme();
    Optional<Expr> tested = column.testedForNull();
    if (tested.isPresent() && (scheme == Scheme.DET || scheme == Scheme.PLAIN)) {
      return List.of(nulls(sheet, tested.get()) + ", by the flag " + column.values().get(0));
    }
    boolean itself = column.meaning() instanceof Expr.Input;
    String values = itself ? "values" : "values of " + sheet.sql(column.meaning());
    Explanation.Bytes bytes = column.bytes();
    return switch (scheme) {
      case DET ->
          List.of(
              "which %s are equal%s"
                  .formatted(values, bytes.min() < bytes.max() ? ", and their rough length" : ""));
      case ORE -> List.of(scheme.leakage().replace("values", values));
      case SEARCH -> List.of(scheme.leakage());
      case PLAIN -> List.of(value(sheet, column.meaning()));
      default -> List.of();
    };
  }

  private static Optional<String> shownBy(Slot slot, SheetView sheet, String field) {
    Expr meaning = sheet.meaningOf(slot.field());
    return meaning.inputs().contains(sheet.contract().indexOf(field))
        ? Optional.of(
            slot.content() == Slot.Content.PRESENCE ? nulls(sheet, meaning) : value(sheet, meaning))
        : Optional.empty();
  }

  private static String value(SheetView sheet, Expr meaning) {
    return meaning instanceof Expr.Input ? VALUE : VALUE + " of " + sheet.sql(meaning);
  }

  private static String nulls(SheetView sheet, Expr meaning) {
    return "whether " + (meaning instanceof Expr.Input ? "it" : sheet.sql(meaning)) + " is NULL";
  }

  /** Columns and constants under one key can be compared, also between a stream and a table. */
  private List<String> comparisonsOf(SentColumn column) {
    if (column.scheme() != Scheme.DET && column.scheme() != Scheme.ORE) {
      return List.of();
    }
    List<SentColumn> family =
        view.sheets().stream()
            .flatMap(sheet -> sheet.columns().stream())
            .filter(other -> other.column().key().equals(column.column().key()))
            .toList();
    List<String> others = new ArrayList<>();
    for (SentColumn other : family) {
      if (!other.equals(column)) {
        String owner = other.sheet().equals(column.sheet()) ? "" : other.sheet().name() + ".";
        others.add("a value of " + owner + other.values().get(0));
      }
    }
    for (Operator operator : view.operators(Tier.CLOUD)) {
      if (operator instanceof Operator.RunVertex vertex) {
        SheetView sheet = view.sheet(vertex.stream());
        vertex.code().constants().stream()
            .map(VertexCode.Given::input)
            .filter(input -> input.columns().stream().map(sheet::column).anyMatch(family::contains))
            .forEach(input -> others.add("the constant " + input.field() + " of " + vertex.name()));
      }
    }
    String relation = column.scheme() == Scheme.DET ? "which equal " : "how they compare with ";
    return others.isEmpty() ? List.of() : List.of(relation + String.join(" or ", others));
  }
}
