package io.secstream.cli.internal.command.history;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.plan.Plan;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says why history has nothing under a name. SQL's reader knows only what can be queried. */
record MissingShelf(Holdings holdings) {
  private static final Pattern UNKNOWN = Pattern.compile("unknown stream '(.+?)'; ");

  /** Results get their columns from their first entry, and streams from their contracts. */
  void requireSomeShelf() {
    if (holdings.shelves().stream().allMatch(this::awaitsEntries)) {
      throw noEntries(String.join("' or '", holdings.shelves()));
    }
  }

  /** A better account of the problem, or else the problem itself. */
  RuntimeException explain(InvalidAppException problem, Supplier<Optional<Plan>> plan) {
    Matcher unknown = UNKNOWN.matcher(String.valueOf(problem.getMessage()));
    if (!unknown.find()) {
      return problem;
    }
    String name = unknown.group(1);
    return holdings.shelves().stream()
        .filter(shelf -> shelf.equalsIgnoreCase(name) && awaitsEntries(shelf))
        .findFirst()
        .map(MissingShelf::noEntries)
        .orElseGet(() -> notKept(name, plan.get()));
  }

  UsageException notKept(String name, Optional<Plan> plan) {
    return new UsageException(
        plan.flatMap(app -> whyNotKept(name, app))
            .orElse(
                "app %s keeps no '%s' in history; %s"
                    .formatted(holdings.app(), name, Mends.choose(name, holdings.shelves()))));
  }

  private Optional<String> whyNotKept(String name, Plan plan) {
    if (holdings.shelves().stream().anyMatch(name::equalsIgnoreCase)) {
      return Optional.empty();
    } else if (plan.tables().stream()
        .anyMatch(table -> table.contract().stream().equalsIgnoreCase(name))) {
      return Optional.of(
          "'%s' is a table, and history keeps none; keep the results of a query that joins it"
              .formatted(name));
    }
    return Stream.concat(
            plan.deviceSources().stream().map(source -> source.contract().stream()),
            plan.resultColumns().keySet().stream())
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(
            own ->
                "app %s does not keep '%s'; add it to the app's 'history' section, and run 'secstream upgrade'"
                    .formatted(plan.app(), own));
  }

  private boolean awaitsEntries(String shelf) {
    return !holdings.isStream(shelf) && holdings.partsOf(shelf).isEmpty();
  }

  private static UsageException noEntries(String shelf) {
    return new UsageException(
        "history has no results of '%s' yet; they come when a window has closed, by way of 'secstream results --to history'"
            .formatted(shelf));
  }
}
