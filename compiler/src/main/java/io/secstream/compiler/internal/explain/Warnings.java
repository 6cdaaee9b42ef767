package io.secstream.compiler.internal.explain;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.window.EndlessWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a plan's author may not have meant: leaks, costly queries and lost readings. */
record Warnings(PlanView view, Leakage leakage, Map<String, String> trustedReasons) {

  List<Explanation.Warning> all() {
    List<Explanation.Warning> warnings = new ArrayList<>();
    LeakWarnings leaks = new LeakWarnings(view, leakage);
    view.sheets().forEach(sheet -> warnings.addAll(leaks.of(sheet)));
    view.operators(Tier.TRUSTED).forEach(trusted -> perReading(trusted).ifPresent(warnings::add));
    view.plan().deviceSources().stream()
        .filter(this::losesLateReadings)
        .map(Warnings::offline)
        .forEach(warnings::add);
    return List.copyOf(warnings);
  }

  private Optional<Explanation.Warning> perReading(Operator trusted) {
    String name = trusted.name();
    for (Operator feed : view.feedsOf(trusted)) {
      if (feed instanceof Operator.Forward) {
        TrustedReason reason = TrustedReason.of(requireNonNull(trustedReasons.get(name), name));
        // Re-encrypted fields are always high, so the planner's mends do not apply to them.
        return perReading(
            name,
            "works for every reading, since " + reason.cause(),
            view.plan().isReencrypted(feed.stream())
                ? "aggregate only sums and counts, or turn off the re-encryption of "
                    + feed.stream()
                : reason.mend());
      } else if (feed instanceof Operator.RunVertex && !view.hasTimers(name)) {
        return perReading(
            name,
            "may %s a row for every reading, since the vertex emits only from execute"
                .formatted(trusted instanceof Operator.Reencrypt ? "re-encrypt" : "decrypt"),
            "unless it emits rarely, keep a total in state and emit that from onTimer");
      } else if (WorkAccount.isPerReading(feed)) {
        return perReading(
            name,
            "may work for every reading, since the query emits on each change",
            "set 'emit' to a period, such as every 1m");
      }
    }
    return Optional.empty();
  }

  private static Optional<Explanation.Warning> perReading(String name, String work, String mend) {
    return Optional.of(
        new Explanation.Warning(
            "trusted-work-per-reading", name, "the trusted tier " + work, mend));
  }

  /** Corrections revise only the windows of queries, and an endless one never closes. */
  private boolean losesLateReadings(Source source) {
    return source.corrections().isZero()
        && view.operators(Tier.TRUSTED).stream()
            .flatMap(trusted -> trusted.gathers().stream())
            .anyMatch(
                gather ->
                    gather.stream().equals(source.contract().stream())
                        && !(gather.windows() instanceof EndlessWindow));
  }

  private static Explanation.Warning offline(Source source) {
    Duration lateness = source.lateness();
    return new Explanation.Warning(
        "no-corrections",
        source.contract().stream(),
        "what a device that was offline sends %safter a window's end is left out of the results"
            .formatted(lateness.isZero() ? "" : "over " + Phrases.duration(lateness) + " "),
        "set the stream's 'corrections' to the longest outage, such as 7d");
  }
}
