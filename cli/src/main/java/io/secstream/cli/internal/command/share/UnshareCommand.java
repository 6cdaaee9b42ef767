package io.secstream.cli.internal.command.share;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.UnshareRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "revoke",
    description = "Ends a grant, and moves the scope and its stored results to a fresh key.")
final class UnshareCommand implements Callable<Integer> {
  @Mixin private SharerAccess owner;

  @Parameters(index = "1", paramLabel = "SCOPE", description = "The query or vertex.")
  private String scope;

  @Option(names = "--from", paramLabel = "NAME", description = "The name on the recipient's card.")
  private @Nullable String recipient;

  @Option(names = "--group", paramLabel = "NAME", description = "A group of recipients.")
  private @Nullable String group;

  @Override
  public Integer call() {
    UnshareRequest.Builder request = UnshareRequest.newBuilder().setScope(scope);
    if (recipient != null && group == null) {
      request.setRecipient(recipient);
    } else if (group != null && recipient == null) {
      request.setGroup(group);
    } else {
      throw new UsageException("give either --from NAME or --group NAME");
    }
    return owner.conclude(owner.call(Route.UNSHARE, request.setApp(owner.app()).build()));
  }
}
