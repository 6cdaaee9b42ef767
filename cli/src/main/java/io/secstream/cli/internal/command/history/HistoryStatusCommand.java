package io.secstream.cli.internal.command.history;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows what an app has stored, and under which keys.")
final class HistoryStatusCommand implements Runnable {
  @Mixin private OwnerAccess access;

  @Option(names = "--json", description = "Prints JSON in place of text.")
  private boolean json;

  @Override
  public void run() {
    HistoryStatus status = HistoryStatus.of(Holdings.of(access.any(), false));
    if (json) {
      access.print(status.toJson());
    } else {
      access.print(status.toText());
      status.warnings().forEach(access::warn);
    }
  }
}
