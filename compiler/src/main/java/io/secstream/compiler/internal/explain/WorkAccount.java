package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.window.HoppingWindows;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says what each query and vertex costs the trusted tier, which follows from what the cloud sends.
 */
record WorkAccount(PlanView view) {
  private static final String NOTHING = "nothing";

  List<Explanation.TrustedWork> entries() {
    return view.operators(Tier.TRUSTED).stream().map(this::entry).toList();
  }

  private Explanation.TrustedWork entry(Operator trusted) {
    List<String> perReading = new ArrayList<>();
    List<String> perWindow = new ArrayList<>();
    List<Operator> feeds = view.feedsOf(trusted);
    for (Operator feed : feeds) {
      String first = view.servedBy(feed).get(0);
      String from = feeds.size() == 1 ? "" : "from " + view.nameOf(feed) + ", ";
      if (!first.equals(trusted.name())) {
        (isPerReading(feed) ? perReading : perWindow)
            .add(from + "uses what it has opened for " + first);
      } else if (feed instanceof Operator.PartialSums sums) {
        (isPerReading(feed) ? perReading : perWindow).add(from + opening(sums));
        perWindow.addAll(schemeCosts(sumsOf(sums)));
      } else if (feed instanceof Operator.RunVertex vertex) {
        String opens =
            trusted instanceof Operator.Reencrypt
                ? "opens it and " + counting("encrypts", view.sheet(vertex.name()).columns())
                : "opens it";
        boolean hasTimers = view.hasTimers(vertex.name());
        perReading.add("if execute emits a row, " + opens);
        if (hasTimers) {
          perWindow.add("if a timer emits a row, " + opens);
        }
        SheetView sheet = view.sheet(vertex.stream());
        (hasTimers ? perWindow : perReading)
            .addAll(
                schemeCosts(
                    vertex.code().inputs().stream()
                        .flatMap(input -> input.columns().stream())
                        .map(sheet::column)
                        .toList()));
      } else {
        perReading.add(from + opening(view.cellsOf(feed)) + whichReadings(feed));
      }
    }
    for (String node : view.nodesReadBy(trusted)) {
      String takes = "takes any row that " + node + " gives";
      boolean followsReadings = followsReadings(node);
      if (followsReadings) {
        perReading.add(takes);
      }
      if (!followsReadings || view.hasTimers(node)) {
        perWindow.add(takes);
      }
    }
    if (trusted instanceof Operator.RunVertex) {
      (perReading.isEmpty() ? perWindow : perReading).add("runs the vertex");
      if (view.hasTimers(trusted.name())) {
        perWindow.add("fires its timers");
      }
    } else if (trusted instanceof Operator.RunQuery && perWindow.isEmpty()) {
      perWindow.add("finishes each group");
    }
    trusted.tables().forEach(table -> perWindow.add(loading(view.sheet(table))));
    return new Explanation.TrustedWork(trusted.name(), joined(perReading), joined(perWindow));
  }

  /** Whether a node can give a row for each reading, and not only for each window. */
  private boolean followsReadings(String node) {
    Operator operator = view.trustedOperator(node).orElseThrow();
    return operator instanceof Operator.RunQuery run
        ? run.query().cadence().followsEachChange()
        : !view.feedsOf(operator).isEmpty()
            || view.nodesReadBy(operator).stream().anyMatch(this::followsReadings);
  }

  /** Whether the cloud may send a record for every reading. */
  static boolean isPerReading(Operator cloud) {
    return cloud instanceof Operator.Forward
        || (cloud instanceof Operator.PartialSums sums && sums.cadence().followsEachChange());
  }

  private static String whichReadings(Operator forward) {
    Selection selection = PlanView.selectionOf(forward);
    if (!selection.lookups().isEmpty()) {
      return " for each row that the cloud's join gives";
    }
    return selection.check().equals(Check.always()) ? "" : ", if it passes the cloud's filter";
  }

  private String opening(Operator.PartialSums sums) {
    String opens =
        opening(Stream.concat(sumsOf(sums).stream(), view.cellsOf(sums).stream()).toList());
    if (sums.cadence().followsEachChange()) {
      return opens + ", or less if a group's readings arrive together";
    }
    List<String> parts = new ArrayList<>();
    if (sums.byPane()) {
      parts.add(Phrases.duration(view.sheet(sums.stream()).contract().pane()) + " pane");
    } else if (sums.windows() instanceof HoppingWindows) {
      parts.add("new " + Phrases.slice(sums.windows()));
    }
    parts.addAll(new CloudSteps(view).keys(sums));
    parts.addAll(List.of("partition", "key set"));
    String again =
        sums.cadence().early() ? ", " + Phrases.early(sums.cadence()) + " if it has changed" : "";
    return opens + " for each " + Phrases.and(parts) + again;
  }

  private List<SentColumn> sumsOf(Operator.PartialSums sums) {
    return sums.sumColumns().stream().map(view.sheet(sums.stream())::column).toList();
  }

  /** A table that the trusted tier joins is opened whole, and then kept. */
  private static String loading(SheetView table) {
    List<SentColumn> columns =
        table.columns().stream().filter(column -> column.scheme() != Scheme.SEARCH).toList();
    return "only once for each edition of %s, %s for each row"
        .formatted(table.name(), opening(columns));
  }

  private static String opening(List<SentColumn> columns) {
    return counting("decrypts", columns);
  }

  private static String counting(String verb, List<SentColumn> columns) {
    Map<Scheme, Integer> counts = new EnumMap<>(Scheme.class);
    columns.stream()
        .map(SentColumn::scheme)
        .filter(Scheme::hasKey)
        .forEach(scheme -> counts.merge(scheme, 1, Integer::sum));
    if (counts.isEmpty()) {
      return "handles 1 record";
    }
    return verb
        + " "
        + Phrases.and(
            counts.entrySet().stream()
                .map(count -> Phrases.count(count.getValue(), count.getKey().label() + " value"))
                .toList());
  }

  /** What makes a sum costlier to open, where that is not the same for every sum. */
  private static List<String> schemeCosts(List<SentColumn> columns) {
    for (SentColumn column : columns) {
      if (column.scheme() == Scheme.SAHE) {
        return List.of(
            "a sahe sum takes work for each device in it, and for each gap in a device's readings");
      } else if (column.scheme() == Scheme.EC_ELGAMAL) {
        return List.of(
            "an ec-elgamal sum takes a search that grows with its terms, of which it holds up to "
                + ((Column.Packed) column.column()).maxTerms());
      }
    }
    return List.of();
  }

  private static String joined(List<String> work) {
    return work.isEmpty() ? NOTHING : String.join("; ", work.stream().distinct().toList());
  }
}
