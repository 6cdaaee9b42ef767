package io.secstream.cli.internal.command.history;

import static io.secstream.cli.internal.command.history.HistoryStatus.entries;

import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.rekey.Rekeying;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rekey",
    description =
        "Moves what is stored under earlier keys to the latest. It can be stopped and run again.")
final class RekeyCommand implements Callable<Integer> {
  @Mixin private OwnerAccess access;

  @Option(
      names = "--compromised",
      description =
          "Gives the cloud no token, with which a stolen earlier key would yield the latest.")
  private boolean compromised;

  @Option(names = "--drop-damaged", description = "Deletes the entries that cannot be opened.")
  private boolean dropDamaged;

  @Override
  public Integer call() throws InterruptedException {
    Owner owner = access.trusted();
    Holdings.of(owner, false).requireAny();
    access.awaitApp(owner);
    List<Rekeying.Outcome> outcomes;
    try (ProgressLine progress = new ProgressLine(access.err())) {
      progress.step("Re-keying");
      outcomes =
          new Rekeying(owner, compromised, dropDamaged).run(shelf -> true, progress::advance);
    }
    if (outcomes.isEmpty()) {
      access.print(
          "Every entry is under the latest keys already."
              + (compromised
                  ? " If those are the stolen ones, run 'secstream keys rotate' first."
                  : ""));
    }
    outcomes.forEach(this::printDone);
    List<String> failures = outcomes.stream().flatMap(each -> failureOf(each).stream()).toList();
    failures.forEach(failure -> access.tell("error: " + failure));
    return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private void printDone(Rekeying.Outcome outcome) {
    if (outcome.moved() > 0 || (outcome.obstacle() == null && outcome.damaged() == 0)) {
      print(
          "%s: moved %s from %s, %s."
              .formatted(
                  outcome.shelf(),
                  entries(outcome.moved()),
                  outcome.key(),
                  outcome.inPlace()
                      ? "with the sums in place by token"
                      : "through the trusted tier"));
    }
    if (dropDamaged && outcome.damaged() > 0) {
      print(
          "%s: deleted %s under %s that could not be opened."
              .formatted(outcome.shelf(), entries(outcome.damaged()), outcome.key()));
    }
  }

  private Optional<String> failureOf(Rekeying.Outcome outcome) {
    if (outcome.obstacle() != null) {
      return Optional.of(
          "%s stays under %s: %s".formatted(outcome.shelf(), outcome.key(), outcome.obstacle()));
    } else if (outcome.damaged() > 0 && !dropDamaged) {
      return Optional.of(
          "%s has %s under %s that cannot be opened; restore the database, or delete them with --drop-damaged"
              .formatted(outcome.shelf(), entries(outcome.damaged()), outcome.key()));
    }
    return Optional.empty();
  }

  private void print(String line) {
    access.print(TerminalText.printable(line));
  }
}
