package io.secstream.cli.internal.command.keys;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.StatusRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The options of a command that calls the key manager as an operator. */
final class OperatorAccess {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int STRAGGLERS_SHOWN = 10;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Mixin private ConfigOption config;

  private @Nullable KeyClient client;

  static KeyClient clientOf(KeySettings keys) {
    return new KeyClient(new IdentityFolder(keys.operator()), keys.url());
  }

  <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request) {
    if (client == null) {
      client = clientOf(config.load().keys());
    }
    return client.call(route, request);
  }

  IdentityFolder folder() {
    return new IdentityFolder(config.load().keys().operator());
  }

  void print(String text) {
    StandardOutput.deliver(text, command.commandLine().getOut());
  }

  void tell(String message) {
    message.lines().map(TerminalText::printable).forEach(command.commandLine().getErr()::println);
  }

  /**
   * Prints what was and was not done, waits for the rotated groups' devices, and gives the status.
   */
  int conclude(Report report, Duration wait) throws InterruptedException {
    if (report.getLinesCount() > 0) {
      print(report.getLinesList().stream().map(TerminalText::printable).collect(joining("\n")));
    }
    report.getFailuresList().forEach(failure -> tell("error: " + failure));
    long startNanos = System.nanoTime();
    List<KeyStatus.Group> behind = behind(report);
    while (!behind.isEmpty()
        && Duration.ofNanos(System.nanoTime() - startNanos).compareTo(wait) < 0) {
      Thread.sleep(POLL.toMillis());
      behind = behind(report);
    }
    for (KeyStatus.Group group : behind) {
      tell(
          "warning: in group "
              + group.name()
              + ", these may still send under earlier keys: "
              + StatusText.stragglersOf(group));
    }
    return report.getFailuresCount() > 0 ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  private List<KeyStatus.Group> behind(Report report) {
    if (report.getRotatedCount() == 0) {
      return List.of();
    }
    String json =
        call(
                Route.STATUS,
                StatusRequest.newBuilder()
                    .setApp(report.getApp())
                    .setStragglers(STRAGGLERS_SHOWN)
                    .build())
            .getJson();
    return KeyStatus.parse(json).apps().get(0).groups().stream()
        .filter(
            group -> report.getRotatedList().contains(group.name()) && group.stragglerCount() > 0)
        .toList();
  }
}
