package io.secstream.compiler.internal.upgrade;

import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An app's next version, and what the step to it means.
 *
 * @param plan the running one, if nothing would change
 * @param options with which the app compiles to that plan again
 * @param fates those of each query, vertex and kept stream of either version
 * @param newContracts whether devices must take up other contracts
 */
public record Upgrade(Plan plan, CompileOptions options, List<Fate> fates, boolean newContracts) {
  /** What becomes of one of them. {@code loss} is whether open windows or state are dropped. */
  public record Fate(String name, String outcome, boolean loss) {}

  public List<Fate> losses() {
    return fates.stream().filter(Fate::loss).toList();
  }

  public String toText() {
    Map<String, String> outcomes = new LinkedHashMap<>();
    fates.forEach(
        fate -> outcomes.merge(fate.name(), fate.outcome(), (first, next) -> first + "; " + next));
    List<List<String>> rows = new ArrayList<>();
    outcomes.forEach((name, outcome) -> rows.add(List.of(name, outcome)));
    return TextTable.titled("Version " + plan.version() + " of app " + plan.app(), rows);
  }
}
