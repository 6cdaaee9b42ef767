package io.secstream.cli.internal.command.keys;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.terminal.Spans;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.keymanager.internal.service.KeyStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The key manager's status for a terminal. */
final class StatusText {
  private static final int REVOKED_SHOWN = 10;

  private StatusText() {}

  static String of(KeyStatus status) {
    List<String> lines = new ArrayList<>();
    status.apps().forEach(app -> describe(app, lines));
    lines.add(
        "Authority %d, of %s; signing key %d, of %s."
            .formatted(
                status.authority().number(),
                status.authority().created(),
                status.signingKey().number(),
                status.signingKey().created()));
    if (status.authority().earlier() + status.signingKey().earlier() > 0) {
      lines.add("Earlier ones are still trusted, until 'secstream keys replace --finish'.");
    }
    status
        .staff()
        .forEach(
            each ->
                lines.add(
                    "%s '%s': %s"
                        .formatted(
                            each.role(),
                            each.name(),
                            each.expires() == null
                                ? "has a token"
                                : "certificate until " + each.expires())));
    lines.add("Last backup: " + Objects.requireNonNullElse(status.lastBackup(), "none") + ".");
    status.warnings().forEach(warning -> lines.add("warning: " + warning));
    return lines.stream().map(TerminalText::printable).collect(joining("\n"));
  }

  static String stragglersOf(KeyStatus.Group group) {
    long more = group.stragglerCount() - group.stragglers().size();
    return group.stragglers().stream().map(KeyStatus.Straggler::device).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static void describe(KeyStatus.AppKeyStatus app, List<String> lines) {
    lines.add("App " + app.name());
    List<List<String>> rows = new ArrayList<>();
    for (KeyStatus.Group group : app.groups()) {
      for (KeyStatus.Epoch epoch : group.epochs()) {
        if (!epoch.phase().equals("destroyed")) {
          rows.add(
              List.of(
                  group.name(),
                  Integer.toString(epoch.epoch()),
                  epoch.phase(),
                  Spans.of(epoch.ageSeconds()),
                  Long.toString(group.sendersUnder(epoch)),
                  epoch.keySet()));
        }
      }
    }
    TextTable.render(List.of("group", "epoch", "phase", "age", "devices", "key set"), rows)
        .lines()
        .forEach(lines::add);
    app.groups().forEach(group -> describe(group, lines));
    describe(app.scopes(), lines);
    if (app.revoked().size() > REVOKED_SHOWN) {
      lines.add(app.revoked().size() + " devices are revoked; these are the latest:");
    }
    app.revoked().stream()
        .skip(Math.max(0, app.revoked().size() - REVOKED_SHOWN))
        .forEach(each -> lines.add(each.toText()));
    lines.add("");
  }

  private static void describe(KeyStatus.Group group, List<String> lines) {
    List<String> facts = new ArrayList<>();
    Optional.ofNullable(group.rotatesEverySeconds())
        .ifPresent(seconds -> facts.add("rotates every " + Spans.of(seconds)));
    if (group.rotationDue()) {
      facts.add("a rotation is under way");
    }
    if (group.waiting() > 0) {
      facts.add(group.waiting() + " with a token and no keys yet");
    }
    if (group.stragglerCount() > 0) {
      facts.add("stragglers: " + stragglersOf(group));
    }
    if (!facts.isEmpty()) {
      lines.add("Group " + group.name() + ": " + String.join("; ", facts));
    }
  }

  private static void describe(List<KeyStatus.Scope> scopes, List<String> lines) {
    List<List<String>> rows = new ArrayList<>();
    for (KeyStatus.Scope scope : scopes) {
      for (KeyStatus.ScopeKey key : scope.keys()) {
        if (!key.phase().equals("destroyed")) {
          String phase = key.phase() + (key.exposed() ? ", exposed" : "");
          rows.add(
              List.of(
                  scope.name(),
                  Integer.toString(key.number()),
                  phase,
                  Spans.of(key.ageSeconds()),
                  key.key()));
        }
      }
    }
    if (!rows.isEmpty()) {
      TextTable.render(List.of("scope", "key", "phase", "age", "id"), rows)
          .lines()
          .forEach(lines::add);
    }
    for (KeyStatus.Scope scope : scopes) {
      if (!scope.grantees().isEmpty()) {
        lines.add(
            "Scope "
                + scope.name()
                + ": shared with "
                + scope.grantees().stream().map(KeyStatus.Grantee::toText).collect(joining(", ")));
      }
    }
  }
}
