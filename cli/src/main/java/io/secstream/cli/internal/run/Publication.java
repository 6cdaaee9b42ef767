package io.secstream.cli.internal.run;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.intake.SortedReadings;
import io.secstream.cli.internal.output.RejectedRows;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.plan.Plan;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends files to a standing app. All are read and checked before anything is sent.
 *
 * @param fromMillis the time from which the tables hold
 * @param end whether to end the streams afterwards
 */
public record Publication(
    Deployment deployment, RunInputs inputs, long fromMillis, boolean end, Path rejectedFile) {
  /** Returns the exit status. */
  public int send(PrintWriter out, PrintWriter err) {
    Folders.requireWritable(
        requireNonNull(rejectedFile.toAbsolutePath().getParent()), "--rejected");
    if (Files.isDirectory(rejectedFile)
        || inputs.files().values().stream()
            .anyMatch(file -> Folders.isSameFile(file, rejectedFile))) {
      throw new UsageException(
          "rejected rows would replace " + rejectedFile + "; give --rejected another file");
    }
    Plan plan = deployment.plan();
    List<String> account = new ArrayList<>();
    List<String> losses = new ArrayList<>();
    try (ScratchFolder scratch = new ScratchFolder();
        ProgressLine progress = new ProgressLine(err);
        RejectedRows rejected = RejectedRows.create(scratch.path().resolve(FileRun.REJECTED))) {
      progress.step("Reading the input");
      List<RunInputs.TableContent> tables =
          inputs.readTables(plan, scratch.path(), rejected, progress::warn);
      try (SortedReadings readings =
          SortedReadings.load(
              inputs.streams(), plan.timezone(), scratch.path(), rejected, progress::count)) {
        keep(rejected, scratch.path().resolve(FileRun.REJECTED), losses);
        for (RunInputs.TableContent table : tables) {
          deployment.publish(table.name(), table.rows(), fromMillis);
          account.add(
              "Table " + table.name() + " now has " + Counted.of(table.rows().size(), "row") + ".");
        }
        play(readings, progress, account, losses);
      }
    }
    losses.forEach(loss -> err.println(TerminalText.printable(loss)));
    account.forEach(out::println);
    return losses.isEmpty() ? ExitStatus.DONE : ExitStatus.ROWS_REJECTED;
  }

  private void play(
      SortedReadings readings, ProgressLine progress, List<String> account, List<String> losses) {
    boolean live = deployment.describe().getLive();
    Player player =
        new Player(
            deployment,
            Rotation.NONE,
            live ? List.of() : inputs.streams().stream().map(Input::contract).distinct().toList());
    if (!inputs.streams().isEmpty()) {
      progress.step("Sending");
      player.play(readings.iterator(), sent -> progress.advance(sent, readings.size()));
      account.add("Sent " + Counted.of(readings.size() - player.withheld(), "reading") + ".");
      if (live) {
        account.add(
            "The app follows Kafka's clock, so those of closed windows are late; 'secstream status' counts them.");
      } else if (!end) {
        account.add("The last windows stay open until later readings come, or --end.");
      }
    }
    if (player.withheld() > 0) {
      losses.add(
          Counted.of(player.withheld(), "reading")
              + " withheld, since these devices are revoked: "
              + String.join(", ", player.revokedDevices()));
    }
    if (end) {
      player.end();
      account.add("The streams have ended.");
    }
  }

  private void keep(RejectedRows rejected, Path file, List<String> losses) {
    rejected.close();
    if (rejected.count() == 0) {
      return;
    }
    try {
      Files.move(file, rejectedFile, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UsageException(
          "cannot write "
              + rejectedFile
              + ": "
              + Folders.reason(e)
              + "; give --rejected another file");
    }
    rejected
        .first()
        .forEach(row -> losses.add(row.file() + ":" + row.line() + ": rejected: " + row.reason()));
    losses.add(Counted.of(rejected.count(), "row") + " rejected, and kept in " + rejectedFile);
  }
}
