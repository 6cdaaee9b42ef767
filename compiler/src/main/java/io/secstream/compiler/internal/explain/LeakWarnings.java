package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Warns of the fields whose values the cloud can compare. Fields that leak alike share a warning.
 */
record LeakWarnings(PlanView view, Leakage leakage) {
  /** What the cloud sees. Of a field's equality, order and NULLs, only the worst is told. */
  private enum Leak {
    ORDER("order-leak", "the cloud sees the order of %s, and so can estimate the values"),
    INDEXED_ORDER(
        "order-leak",
        "the cloud sees which values of %s are equal and, once a history query has needed it, their order"),
    EQUALITY(
        "equality-leak", "the cloud sees which values of %s are equal, and how common each is"),
    NULLS("equality-leak", "the cloud sees whether %s is NULL"),
    MATCHES("match-leak", "the cloud sees which values of %s hold a token that is searched for");

    final String kind;
    final String problem;

    Leak(String kind, String problem) {
      this.kind = kind;
      this.problem = problem;
    }

    static Optional<Leak> of(SentColumn column) {
      return switch (column.scheme()) {
        case ORE -> Optional.of(ORDER);
        case DET ->
            column.orderIndex() != HistoryPlan.Index.NONE
                ? Optional.of(INDEXED_ORDER)
                : Optional.of(column.testedForNull().isPresent() ? NULLS : EQUALITY);
        case SEARCH -> Optional.of(MATCHES);
        default -> Optional.empty();
      };
    }
  }

  private record Alike(Leak leak, String effectOfMend) {}

  List<Explanation.Warning> of(SheetView sheet) {
    Map<Alike, List<SentColumn>> groups = new LinkedHashMap<>();
    for (Field field : sheet.fields()) {
      List<SentColumn> columns =
          sheet.columnsOf(field.name()).stream()
              .filter(column -> Leak.of(column).isPresent())
              .toList();
      for (SentColumn column : columns) {
        if (columns.stream().noneMatch(other -> covers(other, column))) {
          Alike alike =
              new Alike(Leak.of(column).orElseThrow(), effectOfHigh(sheet, field, columns));
          groups.computeIfAbsent(alike, absent -> new ArrayList<>()).add(column);
        }
      }
    }
    List<Explanation.Warning> warnings = new ArrayList<>();
    groups.forEach((alike, columns) -> warnings.add(warning(sheet, alike, columns)));
    throughDerivedFields(sheet).ifPresent(warnings::add);
    return warnings;
  }

  /** Whether the one column shows all that the other does, and more. */
  private static boolean covers(SentColumn worse, SentColumn column) {
    Leak leak = Leak.of(column).orElseThrow();
    return leak != Leak.MATCHES
        && Leak.of(worse).orElseThrow().compareTo(leak) < 0
        && worse.meaning().equals(column.testedForNull().orElseGet(column::meaning));
  }

  private static Explanation.Warning warning(
      SheetView sheet, Alike alike, List<SentColumn> columns) {
    List<String> values =
        columns.stream()
            .map(column -> sheet.sql(column.testedForNull().orElseGet(column::meaning)))
            .distinct()
            .toList();
    List<String> fields =
        columns.stream().flatMap(column -> column.fields().stream()).distinct().toList();
    return new Explanation.Warning(
        alike.leak().kind,
        sheet.name(),
        alike.leak().problem.formatted(Phrases.and(values)),
        "make %s high, %s".formatted(Phrases.and(fields), alike.effectOfMend()));
  }

  /** What it would cost to hide the field. */
  private String effectOfHigh(SheetView sheet, Field field, List<SentColumn> columns) {
    boolean isDevice = sheet.isDevice(field.name());
    Set<String> perReading = new LinkedHashSet<>();
    Set<String> effects = new LinkedHashSet<>();
    for (ColumnUse use : leakage.usesOf(columns)) {
      ColumnUse.Purpose purpose = use.purpose();
      if (use.operator() instanceof Operator.Forward) {
        effects.add(
            "the trusted tier " + (purpose == ColumnUse.Purpose.JOIN ? "joins" : "filters"));
      } else if (purpose == ColumnUse.Purpose.JOIN && (sheet.isTable() || isDevice)) {
        effects.add("the trusted tier joins");
      } else if (sheet.isTable()) {
        effects.add("the cloud sums for each row of the table apart");
      } else if (purpose == ColumnUse.Purpose.FILTER) {
        effects.add("devices send zeros for what fails the filter");
      } else if (isDevice && (purpose != ColumnUse.Purpose.VERTEX || comparesWithItself(use))) {
        effects.add("the cloud groups by pseudonym, which still shows what shares a sender");
      } else {
        perReading.addAll(view.servedBy(use.operator()));
      }
    }
    if (columns.stream().anyMatch(SentColumn::isIndexed)) {
      effects.add("history queries open each reading to filter or group by it");
    }
    if (!perReading.isEmpty()) {
      return "at the cost of trusted work for every reading of "
          + Phrases.and(List.copyOf(perReading));
    }
    return effects.isEmpty() ? "at no cost" : "so that " + Phrases.and(List.copyOf(effects));
  }

  /** Whether a vertex tests the column for equality with nothing but its own values. */
  private static boolean comparesWithItself(ColumnUse use) {
    VertexCode code = ((Operator.RunVertex) use.operator()).code();
    String family = use.column().column().key().name();
    return use.column().scheme() == Scheme.DET
        && Stream.concat(
                    code.inputs().stream(), code.constants().stream().map(VertexCode.Given::input))
                .filter(input -> family.equals(input.families().get(VertexCode.Use.EQUALS)))
                .count()
            == 1;
  }

  private Optional<Explanation.Warning> throughDerivedFields(SheetView sheet) {
    Set<String> sources = new LinkedHashSet<>();
    Set<String> weaker = new LinkedHashSet<>();
    for (Field field : sheet.fields()) {
      for (Field derived : leakage.leakingDerivatives(sheet, field.name())) {
        if (derived.sensitivity().compareTo(field.sensitivity()) < 0) {
          sources.add(field.name());
          weaker.add(derived.name());
        }
      }
    }
    if (sources.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Explanation.Warning(
            "derived-leak",
            sheet.name(),
            "the cloud learns of %s through the less sensitive %s"
                .formatted(Phrases.and(List.copyOf(sources)), Phrases.and(List.copyOf(weaker))),
            "give each derived field the sensitivity of what it is derived from"));
  }
}
