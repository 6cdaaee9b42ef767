package io.secstream.compiler.internal.explain;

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
  private static final String PER_READING = "trusted-work-per-reading";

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
    String planned = trustedReasons.get(trusted.name());
    if (planned != null
        && view.feedsOf(trusted).stream().anyMatch(Operator.Forward.class::isInstance)) {
      TrustedReason reason = TrustedReason.of(planned);
      return Optional.of(
          new Explanation.Warning(
              PER_READING,
              trusted.name(),
              "the trusted tier works for every reading, since " + reason.cause(),
              reason.mend()));
    }
    return view.feedsOf(trusted).stream()
        .filter(WorkAccount::isPerReading)
        .findFirst()
        .map(
            feed ->
                new Explanation.Warning(
                    PER_READING,
                    trusted.name(),
                    "the trusted tier may work for every reading, since it emits on each change",
                    "set 'emit' to a period, such as every 1m"));
  }

  /** Corrections revise only the windows of queries, and an endless one never closes. */
  private boolean losesLateReadings(Source source) {
    return source.corrections().isZero()
        && view.operators(Tier.TRUSTED).stream()
            .flatMap(trusted -> PlanView.gathersOf(trusted).stream())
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
