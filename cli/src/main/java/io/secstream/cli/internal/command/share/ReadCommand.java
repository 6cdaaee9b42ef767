package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.command.TypedTime;
import io.secstream.cli.internal.command.history.AnswerOptions;
import io.secstream.cli.internal.output.Answer;
import io.secstream.cli.internal.results.ResultLines;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.history.internal.share.Recipient;
import io.secstream.history.internal.share.ScopeReader;
import io.secstream.history.internal.share.SharedRow;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "read",
    description =
        "Reads a scope that is shared with you. It needs your key file and the service alone.")
final class ReadCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofSeconds(1);

  @Mixin private RecipientAccess access;
  @Mixin private AnswerOptions output;

  @Parameters(index = "1", paramLabel = "SCOPE", description = "The query or vertex.")
  private String scope;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Leaves out the windows that start before this.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "Leaves out the windows that start at this time or later.")
  private @Nullable String to;

  @Option(
      names = "--sql",
      paramLabel = "SQL",
      description = "Runs a query with the scope as its table, and row_time as its time.")
  private @Nullable String sql;

  @Option(
      names = "--follow",
      description = "Goes on with each revision as it comes, as JSON Lines.")
  private boolean follow;

  @Override
  public Integer call() throws InterruptedException {
    output.check();
    if (sql != null && (follow || from != null || to != null)) {
      throw new UsageException(
          "--sql takes none of --from, --to and --follow; put the times in its WHERE");
    } else if (follow && output.writesFile()) {
      throw new UsageException("--follow prints to standard output; leave --out out");
    }
    Recipient recipient = access.recipient();
    ScopeReader reader = new ScopeReader(recipient, scope);
    if (sql != null) {
      return query(recipient, sql);
    }
    limit(reader);
    return follow ? follow(reader) : show(reader);
  }

  private int query(Recipient recipient, String statement) {
    int status =
        output.show(
            new HistoryQuery(recipient.service(), recipient, statement, /* catchUp= */ false));
    if (status != ExitStatus.DONE && recipient.refresh()) {
      access.tell("note: your group's key was replaced during the query; run it again");
    }
    return status;
  }

  private void limit(ScopeReader reader) {
    Instant start = from == null ? Instant.MIN : timeOf("--from", from, reader);
    Instant end = to == null ? Instant.MAX : timeOf("--to", to, reader);
    if (!start.isBefore(end)) {
      throw new UsageException("--from must be before --to");
    }
    reader.keepTo(start, end);
  }

  /** Only a stored result tells a recipient the app's zone. */
  private Instant timeOf(String option, String text, ScopeReader reader) {
    Instant time = TypedTime.parse(option, text, reader.zone());
    if (follow && reader.isEmpty() && !time.equals(TypedTime.parse(option, text, ZoneOffset.MAX))) {
      throw new UsageException(
          "'%s' has no result yet, so the app's time zone is unknown; give %s an offset, as in 2025-04-01T06:00Z"
              .formatted(scope, option));
    }
    return time;
  }

  private int show(ScopeReader reader) {
    List<String> columns = reader.columns();
    try (Answer answer = new Answer(scope, columns, reader.zone())) {
      reader.readStored(row -> answer.accept(row.with(columns)));
      if (!columns.containsAll(reader.columns())) {
        // Its first result with these columns came just now.
        return show(reader);
      }
      return output.show(answer);
    }
  }

  /** It ends only by an error that will last. */
  private int follow(ScopeReader reader) throws InterruptedException {
    reader.readStored(this::print);
    String lastOutage = "";
    while (true) {
      boolean more = false;
      try {
        more = reader.readNext(this::print);
        lastOutage = "";
      } catch (HistoryException e) {
        if (e.problem() != Problem.UNAVAILABLE) {
          throw e;
        }
        String outage = String.valueOf(e.getMessage());
        if (!outage.equals(lastOutage)) {
          access.tell("warning: " + outage + "; trying again");
        }
        lastOutage = outage;
      }
      if (!more) {
        Thread.sleep(POLL.toMillis());
      }
    }
  }

  private void print(SharedRow row) {
    access.print(new ResultLines(Map.of(scope, row.columns()), row.zone()).lineOf(row.result()));
  }
}
