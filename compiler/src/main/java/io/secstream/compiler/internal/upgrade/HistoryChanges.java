package io.secstream.compiler.internal.upgrade;

import io.secstream.compiler.internal.explain.Phrases;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Tells what an upgrade means for each stream and result that either version keeps. */
record HistoryChanges(Plan running, Plan next) {
  /** What streams and results have in common. Results have no indexes. */
  private record Settings(Duration retention, Duration step, Map<String, String> indexes) {}

  List<Upgrade.Fate> fates() {
    Map<String, Settings> before = settingsOf(running);
    Map<String, Settings> after = settingsOf(next);
    List<Upgrade.Fate> fates = new ArrayList<>();
    after.forEach(
        (name, settings) -> {
          Settings earlier = before.remove(name);
          String outcome = earlier == null ? beginning(name, settings) : change(earlier, settings);
          fates.add(new Upgrade.Fate(name, outcome, false));
        });
    for (String name : before.keySet()) {
      fates.add(new Upgrade.Fate(name, "is no longer kept; what history has stored stays", false));
    }
    return fates;
  }

  private String beginning(String name, Settings settings) {
    boolean waitsForDevices =
        next.history().stream(name).isPresent() && next.generation() != running.generation();
    return "is kept in history %s, %s"
        .formatted(
            Phrases.retention(settings.retention()),
            waitsForDevices ? "from when each device has the new contract" : "from now on");
  }

  private static String change(Settings before, Settings after) {
    StringJoiner changes =
        new StringJoiner(", and ", "stays in history, now ", "").setEmptyValue("stays in history");
    if (!after.retention().equals(before.retention())) {
      changes.add(
          instead(Phrases.retention(after.retention()), Phrases.retention(before.retention())));
    }
    if (!after.step().equals(before.step())) {
      changes.add(
          "in steps of "
              + instead(Phrases.duration(after.step()), Phrases.duration(before.step())));
    }
    after
        .indexes()
        .forEach(
            (field, index) -> {
              String earlier = before.indexes().getOrDefault(field, index);
              if (!index.equals(earlier)) {
                changes.add("with the index of " + field + " as " + instead(index, earlier));
              }
            });
    return changes.toString();
  }

  private static String instead(String later, String earlier) {
    return later + " (was: " + earlier + ")";
  }

  private static Map<String, Settings> settingsOf(Plan plan) {
    Map<String, Settings> all = new LinkedHashMap<>();
    for (HistoryPlan.KeptStream kept : plan.history().streams()) {
      Map<String, String> indexes = new LinkedHashMap<>();
      kept.fields().forEach(field -> indexes.put(field.field(), Phrases.index(field.index())));
      all.put(
          kept.name(), new Settings(kept.retention(), plan.contract(kept.name()).pane(), indexes));
    }
    for (HistoryPlan.KeptResults kept : plan.history().results()) {
      all.put(kept.name(), new Settings(kept.retention(), kept.step(), Map.of()));
    }
    return all;
  }
}
