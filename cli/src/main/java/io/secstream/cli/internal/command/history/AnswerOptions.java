package io.secstream.cli.internal.command.history;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.output.Answer;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.history.internal.query.HistoryQuery;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say where the rows of a query over history go. */
public final class AnswerOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--out", paramLabel = "FILE", description = "Writes all rows to this CSV file.")
  private @Nullable Path out;

  @Option(names = "--json", description = "Prints all rows as JSON Lines, in place of a table.")
  private boolean json;

  /** Refuses a wrong call before any work is spent on it. */
  public void check() {
    if (out == null) {
      return;
    } else if (json) {
      throw new UsageException("--json is for standard output; leave it out with --out");
    } else if (Files.exists(out) && !Files.isRegularFile(out)) {
      throw new UsageException(out + " is not a plain file; give --out the name of a CSV file");
    }
    Folders.requireWritable(folderOf(out), "--out");
  }

  /** Runs the query, gives its rows, says what it took, and returns the exit status. */
  public int show(HistoryQuery query) {
    try (Answer answer = new Answer(query.name(), query.columns(), query.zone())) {
      HistoryQuery.Account account = query.run(answer);
      give(answer);
      tell(
          "The cloud made %s, and %s opened one by one."
              .formatted(
                  Counted.of(account.groups(), "sum"),
                  Counted.of(account.entries(), "entry was", "entries were")));
      account.obstacles().forEach(why -> tell("note: each entry was opened, since " + why));
      account.warnings().forEach(warning -> tell("warning: " + warning));
      return conclude(answer);
    }
  }

  /** Gives rows that no query has made, and returns the exit status. */
  public int show(Answer answer) {
    give(answer);
    return conclude(answer);
  }

  public boolean writesFile() {
    return out != null;
  }

  private int conclude(Answer answer) {
    List<String> failures = answer.failures();
    failures.forEach(failure -> tell("error: " + failure));
    return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private void give(Answer answer) {
    PrintWriter printed = command.commandLine().getOut();
    if (out != null) {
      Folders.create(folderOf(out), "--out");
      answer.writeCsv(out);
      String rows = answer.rows() == 0 ? "no rows" : Counted.of(answer.rows(), "row");
      StandardOutput.deliver("Wrote " + rows + " to " + out + ".", printed);
    } else if (!json) {
      StandardOutput.deliver(answer.toTable(), printed);
    } else if (answer.rows() == 0) {
      tell("no rows");
    } else {
      answer.toJsonLines(line -> StandardOutput.deliver(line, printed));
    }
  }

  private void tell(String message) {
    command.commandLine().getErr().println(TerminalText.printable(message));
  }

  private static Path folderOf(Path file) {
    return file.toAbsolutePath().resolveSibling(".").normalize();
  }
}
