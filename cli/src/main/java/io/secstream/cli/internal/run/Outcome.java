package io.secstream.cli.internal.run;

import io.secstream.cli.internal.console.ExitStatus;
import io.secstream.cli.internal.intake.Rejection;
import io.secstream.cli.internal.output.Written;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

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
    for (Written.Table table : results.tables()) {
      List<List<String>> rows = table.firstRows().stream().limit(rowsEach).toList();
      String part = rows.size() < table.rows() ? "the first " + rows.size() + " of " : "";
      out.printf(Locale.ROOT, "%s: %s%s%n", table.node(), part, counted(table.rows(), "row"));
      out.println(TextTable.render(table.columns(), rows));
    }
    out.flush();
  }

  /** Says what was counted, and what was not and why. */
  public void printAccount(PrintWriter err, ZoneId zone) {
    for (Rejection row : firstRejections) {
      err.println(
          TerminalText.printable(row.file() + ":" + row.line() + ": rejected: " + row.reason()));
    }
    if (summary.rejected() > 0) {
      err.println(
          counted(summary.rejected(), "row")
              + " rejected, and kept in "
              + directory.resolve(FileRun.REJECTED));
    }
    for (Result failed : results.firstFailures()) {
      String time = new Value.Time(failed.windowStartMillis()).toText(zone);
      err.println(
          TerminalText.printable(
              "error: " + failed.node() + " has no result at " + time + ": " + failed.failure()));
    }
    if (summary.failedResults() > 0) {
      err.println(
          "error: "
              + counted(summary.failedResults(), "result")
              + " failed, and cannot be in the files");
    }
    String secrecy =
        summary.plaintext()
            ? "encryption was off"
            : "the trusted tier opened " + counted(summary.trustedDecryptions(), "ciphertext");
    err.println(
        "Counted "
            + counted(summary.readings(), "reading")
            + "; "
            + secrecy
            + ". Results are in "
            + directory);
    err.flush();
  }

  private static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
