package io.secstream.cli.internal.command.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.results.HistorySink;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.query.HistoryQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Answers one SQL statement from what an app has kept. It needs a trusted host.")
final class QueryCommand implements Callable<Integer> {
  @Mixin private OwnerAccess access;
  @Mixin private AnswerOptions answer;

  @Parameters(
      index = "1",
      paramLabel = "SQL",
      description = "The statement, or - to read it from standard input.")
  private String sql;

  @Option(
      names = "--no-wait",
      description = "Answers from what is stored, without waiting for what has been published.")
  private boolean noWait;

  @Override
  public Integer call() throws IOException, InterruptedException {
    answer.check();
    String statement = sql.equals("-") ? standardInput() : sql;
    if (statement.isBlank()) {
      throw new UsageException("the statement is empty; give one that starts with SELECT");
    }
    Owner owner = access.trusted();
    Holdings holdings = Holdings.of(owner, false).requireAny();
    if (!noWait) {
      awaitApp(owner);
      holdings = Holdings.of(owner, false);
    }
    int status = answer.show(compile(statement, owner, new MissingShelf(holdings)));
    HistorySink.lossIn(holdings.inventory()).ifPresent(access::warn);
    return status;
  }

  private void awaitApp(Owner owner) throws InterruptedException {
    try {
      access.awaitApp(owner);
    } catch (KafkaException e) {
      throw new RunFailedException(
          e.getMessage() + "\nWith --no-wait, a query does not need Kafka.", e);
    }
  }

  private HistoryQuery compile(String statement, Owner owner, MissingShelf missing) {
    missing.requireSomeShelf();
    try {
      return new HistoryQuery(owner.service(), owner, statement, !noWait);
    } catch (InvalidAppException e) {
      throw missing.explain(e, () -> access.plan(owner));
    }
  }

  private static String standardInput() throws IOException {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(System.in.readAllBytes())).toString();
    } catch (CharacterCodingException e) {
      throw new UsageException("standard input is not UTF-8 text; save the statement as UTF-8");
    }
  }
}
