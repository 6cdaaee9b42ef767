package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.GrantRequest;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "grant", description = "Lets a recipient or a group read a scope, stored and live.")
final class GrantCommand implements Callable<Integer> {
  @Mixin private SharerAccess owner;

  @Parameters(
      index = "1",
      paramLabel = "SCOPE",
      description = "A query or vertex whose results the app keeps.")
  private String scope;

  @Option(names = "--to", paramLabel = "CARD", description = "The recipient's card.")
  private @Nullable Path card;

  @Option(names = "--group", paramLabel = "NAME", description = "A group of recipients.")
  private @Nullable String group;

  @Override
  public Integer call() {
    GrantRequest.Builder request = GrantRequest.newBuilder().setScope(scope);
    if (card != null && group == null) {
      request.setCard(RecipientFiles.readCard(card).signed());
    } else if (group != null && card == null) {
      request.setGroup(group);
    } else {
      throw new UsageException("give either --to CARD or --group NAME");
    }
    return owner.conclude(owner.call(Route.GRANT, request.setApp(owner.app()).build()));
  }
}
