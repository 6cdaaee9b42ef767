package io.secstream.cli.internal.command.keys;

import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.StatusRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "authority",
    description =
        "Prints the certificate by which a gateway knows the key manager. It is no secret.")
final class AuthorityCommand implements Runnable {
  @Mixin private OperatorAccess operator;

  @Override
  public void run() {
    // Any call brings the folder up to date with a replaced authority.
    operator.call(Route.STATUS, StatusRequest.getDefaultInstance());
    operator.print(operator.folder().authority());
  }
}
