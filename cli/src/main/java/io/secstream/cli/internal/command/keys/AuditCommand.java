package io.secstream.cli.internal.command.keys;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.AuditEntry;
import io.secstream.protocol.internal.wire.AuditRequest;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Prints the audit log, oldest first.")
final class AuditCommand implements Runnable {
  @Mixin private OperatorAccess operator;

  @Option(names = "--from", paramLabel = "N", description = "The first entry's number.")
  private long from = 1;

  @Option(names = "--json", description = "Prints JSON Lines.")
  private boolean json;

  @Override
  public void run() {
    ObjectMapper mapper = new ObjectMapper();
    for (List<AuditEntry> page = pageFrom(from);
        !page.isEmpty();
        page = pageFrom(page.get(page.size() - 1).getNumber() + 1)) {
      operator.print(
          page.stream()
              .map(entry -> json ? toJson(entry, mapper) : toText(entry))
              .collect(joining("\n")));
    }
  }

  private List<AuditEntry> pageFrom(long number) {
    return operator
        .call(Route.AUDIT, AuditRequest.newBuilder().setFrom(number).build())
        .getEntriesList();
  }

  private static String toText(AuditEntry entry) {
    return TerminalText.printable(
        Stream.of(
                Long.toString(entry.getNumber()),
                Instant.ofEpochMilli(entry.getTimeMillis()).toString(),
                entry.getActor(),
                entry.getAction(),
                entry.getApp(),
                entry.getSubject())
            .filter(part -> !part.isEmpty())
            .collect(joining("  ")));
  }

  private static String toJson(AuditEntry entry, ObjectMapper mapper) {
    return mapper
        .createObjectNode()
        .put("number", entry.getNumber())
        .put("time", Instant.ofEpochMilli(entry.getTimeMillis()).toString())
        .put("actor", entry.getActor())
        .put("action", entry.getAction())
        .put("app", entry.getApp())
        .put("subject", entry.getSubject())
        .toString();
  }
}
