package io.secstream.cli.internal.run;

import io.secstream.cli.internal.intake.Rejection;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.compiler.internal.text.TerminalText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/** What a finished run wrote to its folder. */
public record Outcome(
    Path directory, Summary summary, Written results, List<Rejection> firstRejections) {
  public int exitStatus() {
    if (summary.failedResults() > 0) {
      return ExitStatus.FAILED;
    }
    return summary.rejected() > 0 ? ExitStatus.ROWS_REJECTED : ExitStatus.DONE;
  }

  /** Shows the first rows of each result. */
  public void printResults(PrintWriter out, int rowsEach) {
    results.printFirstRows(out, rowsEach);
  }

  /** Says what was counted, and what was not and why. */
  public void printAccount(PrintWriter err, ZoneId zone) {
    for (Rejection row : firstRejections) {
      err.println(
          TerminalText.printable(row.file() + ":" + row.line() + ": rejected: " + row.reason()));
    }
    if (summary.rejected() > 0) {
      err.println(
          Counted.of(summary.rejected(), "row")
              + " rejected, and kept in "
              + directory.resolve(FileRun.REJECTED));
    }
    results.printFailures(err, zone);
    String secrecy =
        summary.plaintext()
            ? "encryption was off"
            : "the trusted tier opened " + Counted.of(summary.trustedDecryptions(), "ciphertext");
    err.println(
        "Counted "
            + Counted.of(summary.readings(), "reading")
            + "; "
            + secrecy
            + ". Results are in "
            + directory);
    err.flush();
  }
}
