package io.secstream.cli.internal.command.share;

import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.command.SubmittedApp;
import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.Report;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The arguments of a command with which an app's owner changes or lists who may read. */
final class SharerAccess {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  String app() {
    return app.name();
  }

  <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request) {
    KeySettings keys = config.load().keys();
    return new KeyClient(new IdentityFolder(keys.operator()), keys.url()).call(route, request);
  }

  /** Prints what was and was not done, re-keys what that has exposed, and gives the exit status. */
  int conclude(Report report) {
    report.getLinesList().forEach(this::print);
    List<String> failures = new ArrayList<>(report.getFailuresList());
    if (report.getExposedScopesCount() > 0) {
      ClusterConfig cluster = config.load();
      IdentityFolder trusted = new IdentityFolder(cluster.keys().trusted());
      boolean possible = failures.isEmpty() && trusted.exists();
      if (possible) {
        failures.addAll(
            rekey(
                report, new KeyClient(trusted, cluster.keys().url()), cluster.history().address()));
      }
      if (!possible || !failures.isEmpty()) {
        print(
            "Stored results are still under the earlier keys; run 'secstream history rekey "
                + report.getApp()
                + "' on a trusted host.");
      }
    }
    failures.forEach(
        failure ->
            command.commandLine().getErr().println(TerminalText.printable("error: " + failure)));
    return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  void print(String line) {
    StandardOutput.deliver(TerminalText.printable(line), out());
  }

  PrintWriter out() {
    return command.commandLine().getOut();
  }

  /**
   * Returns what went wrong. The revocation stands in any case, so nothing here is a wrong call.
   */
  private List<String> rekey(Report report, KeyClient trusted, HistoryAddress history) {
    List<Rekeying.Outcome> outcomes;
    try (ProgressLine progress = new ProgressLine(command.commandLine().getErr())) {
      progress.step("Re-keying");
      outcomes =
          new Rekeying(
                  new Owner(trusted::call, report.getApp(), history),
                  /* compromised= */ true,
                  /* dropDamaged= */ false)
              .run(report.getExposedScopesList()::contains, progress::advance);
    } catch (HistoryException | KeyServiceException e) {
      return List.of("the re-keying broke off: " + e.getMessage());
    }
    print(
        "Encrypted "
            + Counted.of(
                outcomes.stream().mapToLong(Rekeying.Outcome::moved).sum(), "stored result")
            + " anew.");
    List<String> failures = new ArrayList<>();
    for (Rekeying.Outcome outcome : outcomes) {
      if (outcome.obstacle() != null) {
        failures.add("results stay under " + outcome.key() + ": " + outcome.obstacle());
      } else if (outcome.damaged() > 0) {
        failures.add(
            Counted.of(outcome.damaged(), "result")
                + " under "
                + outcome.key()
                + " cannot be opened");
      }
    }
    return failures;
  }
}
